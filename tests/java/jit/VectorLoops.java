// flags: --add-modules=jdk.incubator.vector -Xbatch -XX:CompileThreshold=60
// compiled: resume swap copy gather lanes withCall untilSmall caught scalars
// Loops of the Vector API that leave compiled code with live vectors and masks, call, poll, throw, or end at an array's edge.
import static jdk.incubator.vector.VectorOperators.*;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;
import jdk.incubator.vector.*;

public class VectorLoops {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_512;
    static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_256;
    static final VectorSpecies<Float> PAIR = FloatVector.SPECIES_64;
    static final IntVector STEPS = IntVector.zero(INTS).addIndex(3);
    static final int ROUNDS = 150;
    static Object kept;

    /** A guard fails in the middle of the loop, with vectors and masks of several shapes alive. */
    static String resume(int[] values, byte[] bytes, int rare) {
        IntVector sums = STEPS;
        FloatVector halves = FloatVector.broadcast(PAIR, 1024);
        VectorMask<Byte> seen = BYTES.maskAll(false);
        for (int i = 0; i < 64; i += 8) {
            IntVector next = IntVector.fromArray(INTS, values, i);
            VectorMask<Integer> isOdd = next.and(1).eq(1);
            seen = seen.or(ByteVector.fromArray(BYTES, bytes, i).lt((byte) -100));
            halves = halves.mul(0.5f);
            if (i == rare) return sums + " " + next + " " + isOdd + " " + seen + " " + halves;
            sums = sums.add(next, isOdd);
        }
        return Long.toString(sums.reduceLanes(ADD) + seen.toLong() + (long) halves.lane(1));
    }

    static int swap(int[] values, int rounds) {
        IntVector older = IntVector.fromArray(INTS, values, 0), newer = older;
        for (int i = 0; i < rounds; i++) {
            IntVector sum = older.add(newer);
            older = newer;
            newer = values[i] > 0 ? sum : STEPS;
        }
        return older.reduceLanes(XOR) * 31 + newer.reduceLanes(ADD);
    }

    static int copy(double[] from, double[] to, int start, int end) {
        for (int i = start; i < end; i += DOUBLES.length()) {
            VectorMask<Double> mask = DOUBLES.indexInRange(i, end);
            DoubleVector.fromArray(DOUBLES, from, i, mask).neg().intoArray(to, i, mask);
        }
        return Arrays.hashCode(to);
    }

    static int gather(int[] values, double[] reals, int[] indexes) {
        IntVector sums = IntVector.zero(INTS);
        DoubleVector highs = DoubleVector.zero(DOUBLES);
        for (int i = 0; i < indexes.length; i += 8) {
            sums = sums.add(IntVector.fromArray(INTS, values, 1, indexes, i));
            highs = highs.max(DoubleVector.fromArray(DOUBLES, reals, 0, indexes, i));
        }
        return sums.reduceLanes(ADD) + (int) highs.reduceLanes(MAX);
    }

    static int lanes(int[] values, int lane) {
        IntVector vector = IntVector.fromArray(INTS, values, 3).withLane(2, lane).withLane(lane, -5);
        return vector.lane(lane ^ 1) + vector.lane(7) * 3 + vector.reduceLanes(MIN) + (vector.lt(0).laneIsSet(lane ^ 3) ? 1000 : 0);
    }

    /** The vectors live across an allocation and a call, in each round. */
    static int withCall(int[][] rows) {
        IntVector first = STEPS, second = first.neg();
        VectorMask<Integer> mask = INTS.maskAll(true);
        for (int[] row : rows) {
            IntVector next = IntVector.fromArray(INTS, row, 0);
            kept = new int[row.length];
            Thread.yield();
            IntVector old = first;
            first = second.blend(next, mask);
            second = old;
            mask = mask.not().or(next.lt(0));
        }
        kept = mask;
        return first.sub(second).reduceLanes(ADD) + kept.toString().hashCode();
    }

    /** It is not counted, and may run for longer than a strip. */
    static int untilSmall(int start) {
        IntVector values = STEPS.add(start);
        int rounds = 0;
        for (; values.compare(GT, 0).anyTrue(); rounds++) values = values.sub(3);
        return rounds + values.lane(0);
    }

    static int caught(int[] values, int[] to, int end) {
        IntVector sums = IntVector.zero(INTS);
        try {
            for (int i = 0; i < end; i += 8) {
                sums = sums.add(IntVector.fromArray(INTS, values, i));
                sums.intoArray(to, i);
            }
        } catch (IndexOutOfBoundsException tooFar) {
            sums = sums.neg();
        }
        return sums.reduceLanes(ADD) + Arrays.hashCode(to);
    }

    /** Scalar arithmetic between the vectors becomes part of their kernel. */
    static long scalars(int[] values, double[] reals, short[] shorts) {
        long total = 0;
        float drift = 0;
        for (int i = 0; i < 64; i += 8) {
            int x = IntVector.fromArray(INTS, values, i).reduceLanes(XOR), y = values[i];
            total += (x * y >>> y) + (x << 7) + (x >> y) + Math.abs(x) - Math.max(-x, y) + ((long) x >>> y) + (char) x + (byte) y;
            total ^= Integer.bitCount(x) + Integer.numberOfLeadingZeros(y) * 64 + Integer.numberOfTrailingZeros(x << 31) + (Integer.compareUnsigned(x, y) < 0 ? x : y);
            drift += (float) Math.sqrt(Math.abs(reals[i])) - x / 3f;
            if (!(drift < reals[i])) total += (int) (drift * 4) + Float.floatToRawIntBits(drift);
            shorts[i >> 3] = (short) STEPS.add(x).lane(5);
        }
        return total + Arrays.hashCode(shorts);
    }

    static void repeat(String name, IntFunction<Object> body) {
        int hash = 0;
        for (int round = 0; round < ROUNDS; round++) hash = hash * 31 + body.apply(round).hashCode();
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        int[] values = random.ints(70).toArray(), indexes = random.ints(32, 0, 69).toArray();
        double[] reals = random.doubles(70, -1e9, 1e9).toArray();
        byte[] bytes = new byte[128];
        random.nextBytes(bytes);
        int[][] rows = new int[5][];
        Arrays.setAll(rows, row -> random.ints(8).toArray());

        repeat("resume", round -> resume(values, bytes, -1));
        System.out.println(resume(values, bytes, 40));
        repeat("swap", round -> swap(values, round % 70));
        repeat("copy", round -> copy(reals, new double[round % 3 + 67], round % 5, 67 - round % 7));
        repeat("gather", round -> gather(values, reals, indexes));
        repeat("lanes", round -> lanes(values, round % 8));
        repeat("withCall", round -> withCall(rows));
        repeat("untilSmall", round -> untilSmall(round == ROUNDS - 1 ? 60_000 : round));
        repeat("caught", round -> caught(values, new int[72], round < 100 ? 64 : 64 + round % 2));
        repeat("scalars", round -> scalars(random.ints(64).toArray(), reals, new short[8]));
        indexes[20] = 69;
        for (Runnable outside : new Runnable[] {() -> gather(values, reals, indexes), () -> copy(reals, new double[66], 0, 67), () -> lanes(values, 8)}) {
            try {
                outside.run();
            } catch (RuntimeException expected) {
                System.out.println(expected.getClass());
            }
        }
    }
}
