// flags: --add-modules=jdk.incubator.vector
// Kernels written with the Vector API. All sums are exact, so no result depends on the width.
// Args: kernel|all rounds [length]
import static jdk.incubator.vector.VectorOperators.*;

import java.util.Random;
import java.util.function.IntToLongFunction;
import jdk.incubator.vector.*;

public class VectorKernels {
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    /** As many bytes as there are ints in a vector, or at least eight. */
    static final VectorSpecies<Byte> FEW_BYTES = VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, INTS.vectorBitSize() / 4)));

    static float dot(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i < FLOATS.loopBound(a.length); i += FLOATS.length())
            sums = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), sums);
        float sum = sums.reduceLanes(ADD);
        for (; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    static void saxpy(float a, float[] x, float[] y) {
        int i = 0;
        for (; i < FLOATS.loopBound(x.length); i += FLOATS.length())
            FloatVector.fromArray(FLOATS, x, i).mul(a).add(FloatVector.fromArray(FLOATS, y, i)).intoArray(y, i);
        VectorMask<Float> rest = FLOATS.indexInRange(i, x.length);
        FloatVector.fromArray(FLOATS, x, i, rest).mul(a).add(FloatVector.fromArray(FLOATS, y, i, rest)).intoArray(y, i, rest);
    }

    static void add(int[] a, int[] b, int[] sums) {
        for (int i = 0; i < a.length; i += INTS.length()) {
            VectorMask<Integer> mask = INTS.indexInRange(i, a.length);
            IntVector.fromArray(INTS, a, i, mask).add(IntVector.fromArray(INTS, b, i, mask)).intoArray(sums, i, mask);
        }
    }

    static int clamp(int[] from, int[] to, int limit) {
        int clamped = 0, i = 0;
        for (; i < INTS.loopBound(from.length); i += INTS.length()) {
            IntVector values = IntVector.fromArray(INTS, from, i);
            VectorMask<Integer> isLarge = values.compare(GT, limit);
            values.blend(limit, isLarge).intoArray(to, i);
            clamped += isLarge.trueCount();
        }
        for (; i < from.length; i++) {
            if (from[i] > limit) clamped++;
            to[i] = Math.min(from[i], limit);
        }
        return clamped;
    }

    static int find(byte[] bytes, byte wanted) {
        int i = 0;
        for (; i < BYTES.loopBound(bytes.length); i += BYTES.length()) {
            VectorMask<Byte> found = ByteVector.fromArray(BYTES, bytes, i).eq(wanted);
            if (found.anyTrue()) return i + found.firstTrue();
        }
        for (; i < bytes.length; i++) if (bytes[i] == wanted) return i;
        return -1;
    }

    static double spread(double[] values) {
        DoubleVector lows = DoubleVector.broadcast(DOUBLES, values[0]), highs = lows;
        int i = 0;
        for (; i < DOUBLES.loopBound(values.length); i += DOUBLES.length()) {
            DoubleVector next = DoubleVector.fromArray(DOUBLES, values, i);
            lows = lows.min(next);
            highs = highs.max(next);
        }
        double low = lows.reduceLanes(MIN), high = highs.reduceLanes(MAX);
        for (; i < values.length; i++) {
            low = Math.min(low, values[i]);
            high = Math.max(high, values[i]);
        }
        return high - low;
    }

    static int byteDot(byte[] a, byte[] b) {
        IntVector sums = IntVector.zero(INTS);
        int i = 0;
        for (; i <= a.length - FEW_BYTES.length(); i += INTS.length()) {
            Vector<Integer> left = ByteVector.fromArray(FEW_BYTES, a, i).convertShape(B2I, INTS, 0);
            sums = sums.add(left.mul(ByteVector.fromArray(FEW_BYTES, b, i).convertShape(B2I, INTS, 0)));
        }
        int sum = sums.reduceLanes(ADD);
        for (; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    static long mix(long[] values) {
        long all = 0;
        int i = 0;
        for (; i < LONGS.loopBound(values.length); i += LONGS.length()) {
            LongVector next = LongVector.fromArray(LONGS, values, i);
            all ^= next.lanewise(XOR, next.lanewise(LSHR, 33)).mul(0x9e3779b97f4a7c15L).lanewise(ROL, 27).reduceLanes(XOR);
        }
        for (; i < values.length; i++) all ^= Long.rotateLeft((values[i] ^ values[i] >>> 33) * 0x9e3779b97f4a7c15L, 27);
        return all;
    }

    /** The side is a multiple of 16. */
    static void multiply(float[] a, float[] b, float[] product, int side) {
        for (int row = 0; row < side; row++)
            for (int column = 0; column < side; column += FLOATS.length()) {
                FloatVector sums = FloatVector.zero(FLOATS);
                for (int k = 0; k < side; k++)
                    sums = FloatVector.fromArray(FLOATS, b, k * side + column).fma(FloatVector.broadcast(FLOATS, a[row * side + k]), sums);
                sums.intoArray(product, row * side + column);
            }
    }

    /** The length is a multiple of 16. */
    static int escapes(float[] re, float[] im, int length) {
        int total = 0;
        for (int i = 0; i < length; i += FLOATS.length()) {
            FloatVector startX = FloatVector.fromArray(FLOATS, re, i).div(8), startY = FloatVector.fromArray(FLOATS, im, i).div(8);
            FloatVector x = startX, y = startY;
            VectorMask<Float> isInside = FLOATS.maskAll(true);
            for (int round = 0; round < 50 && isInside.anyTrue(); round++) {
                FloatVector xx = x.mul(x), yy = y.mul(y);
                isInside = isInside.and(xx.add(yy).lt(4));
                total += isInside.trueCount();
                y = x.mul(y).mul(2).add(startY);
                x = xx.sub(yy).add(startX);
            }
        }
        return total;
    }

    static IntToLongFunction kernel(String name, int length) {
        Random random = new Random(1);
        int[] a = random.ints(length, -9, 10).toArray(), b = random.ints(length, -9, 10).toArray(), ints = new int[length];
        float[] x = new float[length], y = new float[length], floats = new float[length];
        byte[] left = new byte[length], right = new byte[length];
        for (int i = 0; i < length; i++) {
            x[i] = left[i] = (byte) a[i];
            y[i] = right[i] = (byte) b[i];
        }
        left[length * 7 / 8] = 99;
        long[] longs = random.longs(length).toArray();
        double[] doubles = random.doubles(length, -1e9, 1e9).toArray();
        int side = (int) Math.sqrt(length) / 16 * 16;
        return switch (name) {
            case "dot" -> round -> (long) dot(x, y);
            case "saxpy" -> round -> { saxpy(round % 2 * 4 - 2, x, y); return (long) y[length - 1]; };
            case "add" -> round -> { add(a, b, ints); return ints[length - 1]; };
            case "clamp" -> round -> clamp(a, ints, round % 8) + ints[0];
            case "find" -> round -> find(left, (byte) (99 + round % 2));
            case "spread" -> round -> (long) spread(doubles);
            case "byteDot" -> round -> byteDot(left, right);
            case "mix" -> round -> mix(longs) >> 20;
            case "multiply" -> round -> { multiply(x, y, floats, side); return (long) floats[round % length]; };
            case "escapes" -> round -> escapes(x, y, length / 16 * 16);
            default -> throw new IllegalArgumentException("no kernel is named " + name);
        };
    }

    public static void main(String[] args) {
        for (String name : (args[0].equals("all") ? "dot saxpy add clamp find spread byteDot mix multiply escapes" : args[0]).split(" ")) {
            IntToLongFunction kernel = kernel(name, args.length > 2 ? Integer.parseInt(args[2]) : 4101);
            long total = 0;
            for (int round = Integer.parseInt(args[1]); round > 0; round--) total += kernel.applyAsLong(round);
            System.out.println(name + " " + total);
        }
    }
}
