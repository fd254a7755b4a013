// flags: --add-modules=jdk.incubator.vector -Xbatch -XX:CompileThreshold=40
// flags: -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,VectorOperations$Subject*::*
// Runs each operation of the Vector API on extreme values, until its method is compiled and then on the same again.
// Args: the species, such as float256, or "all"
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.*;
import java.util.function.Function;
import jdk.incubator.vector.*;
import jdk.incubator.vector.Vector;

public class VectorOperations {
    static final List<Class<?>> TYPES = List.of(byte.class, short.class, int.class, long.class, float.class, double.class);
    static final int INPUTS = 24, PASSES = 3;
    static final long[] INTEGERS = {0, 1, -1, 2, 7, 8, 15, 16, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {0.0, -0.0, 1, -1, 0.5, -2.5, 300.7, -70000.2, 0x1p31, -0x1p31, 2147483647.5, 0x1p63, -0x1p64,
        Float.MIN_VALUE, Float.MAX_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static VectorSpecies<?> nextSpecies;

    /** The arrays of three operands, the bits of a mask, and a number. */
    record Input(Object a, Object b, Object c, boolean[] truths, int number) {}

    /** Defined anew for each species, which the compiler must know as a constant. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    public static class Subject implements Function<Input, Object[][]> {
        static final VectorSpecies S = nextSpecies;
        static final Class<?> TYPE = S.elementType();
        static final boolean IS_REAL = TYPE == float.class || TYPE == double.class;
        static final int COUNT = S.length();
        static final VectorSpecies BYTES = S.withLanes(byte.class), SHORTS = S.withLanes(short.class), INTS = S.withLanes(int.class);
        static final VectorSpecies LONGS = S.withLanes(long.class), FLOATS = S.withLanes(float.class), DOUBLES = S.withLanes(double.class);
        static final VectorSpecies SMALL = S.withShape(VectorShape.S_64_BIT), LARGE = S.withShape(VectorShape.S_256_BIT);
        static final VectorSpecies INTEGRAL = TYPE == float.class ? INTS : TYPE == double.class ? LONGS : S;
        static final VectorShuffle BACKWARDS = backwards(S);
        // These came after JDK 17, whose zero extensions throw.
        static final boolean IS_OLD = Runtime.version().feature() == 17;
        static final Unary BITS = unary("BIT_COUNT"), LEADING = unary("LEADING_ZEROS_COUNT"), TRAILING = unary("TRAILING_ZEROS_COUNT"), SWAP = unary("REVERSE_BYTES");
        static final Binary LEAST = (Binary) named("UMIN", MIN), GREATEST = (Binary) named("UMAX", MAX);
        static final Comparison BELOW = (Comparison) named("ULT", named("UNSIGNED_LT", null)), NOT_BELOW = (Comparison) named("UGE", named("UNSIGNED_GE", null));

        static Object named(String name, Object otherwise) {
            try {
                return VectorOperators.class.getField(name).get(null);
            } catch (ReflectiveOperationException absent) {
                return otherwise;
            }
        }

        static Unary unary(String name) { return (Unary) named(name, NOT); }

        public Object[][] apply(Input in) {
            return new Object[][] {arithmetic(in), IS_REAL ? reals(in) : bits(in), IS_REAL ? new Object[0] : shifts(in), masks(in), reductions(in), casts(in), moves(in)};
        }

        static Object[] arithmetic(Input in) {
            Vector a = S.fromArray(in.a(), 1), b = S.fromArray(in.b(), 0);
            VectorMask m = S.loadMask(in.truths(), 1);
            return new Object[] {a.add(b), a.sub(b), a.mul(b), a.min(b), a.max(b), a.neg(), a.abs(), a.add(b, m), a.lanewise(NEG, m), a.blend(b, m), a.addIndex(1), S.broadcast(in.number())};
        }

        static Object[] reals(Input in) {
            Vector a = S.fromArray(in.a(), 0), b = S.fromArray(in.b(), 0), c = S.fromArray(in.c(), 0);
            return new Object[] {a.div(b), a.lanewise(SQRT), a.lanewise(FMA, b, c), a.lanewise(FMA, b, c, S.loadMask(in.truths(), 0)), a.addIndex(3), a.test(IS_NAN), a.test(IS_NEGATIVE)};
        }

        static Object[] bits(Input in) {
            Vector a = S.fromArray(in.a(), 0), b = S.fromArray(in.b(), 0);
            return new Object[] {a.lanewise(AND, b), a.lanewise(OR, b), a.lanewise(XOR, b), a.lanewise(AND_NOT, b), a.lanewise(BITS), a.lanewise(LEADING), a.lanewise(TRAILING),
                a.lanewise(SWAP), a.lanewise(LEAST, b), a.lanewise(GREATEST, b), a.compare(BELOW, b), a.compare(NOT_BELOW, b)};
        }

        static Object[] shifts(Input in) {
            Vector a = S.fromArray(in.a(), 0), b = S.fromArray(in.b(), 0);
            return new Object[] {a.lanewise(LSHL, b), a.lanewise(ASHR, b), a.lanewise(LSHR, b), a.lanewise(ROL, b), a.lanewise(ROR, b), a.lanewise(LSHL, 3), a.lanewise(ASHR, 7),
                a.lanewise(LSHR, 1), a.lanewise(ROL, 0), a.lanewise(ROR, 5), a.lanewise(ASHR, in.number()), a.lanewise(ROL, in.number())};
        }

        static Object[] masks(Input in) {
            Vector a = S.fromArray(in.a(), 0), b = S.fromArray(in.b(), 0);
            VectorMask m = S.loadMask(in.truths(), 0), less = a.lt(b);
            boolean[] stored = new boolean[COUNT + 2];
            less.intoArray(stored, 1);
            return new Object[] {a.eq(b), a.compare(NE, b), less, a.compare(LE, b), a.compare(GT, b), a.compare(GE, b, m), m.or(less), m.not(), m.cast(INTEGRAL), stored,
                m.trueCount(), m.firstTrue(), m.lastTrue(), m.toLong(), m.anyTrue(), m.allTrue(), S.indexInRange(2, in.number()), S.maskAll(in.number() > 9), VectorMask.fromLong(S, in.number() * 0x9e3779b97f4a7c15L)};
        }

        static Object[] reductions(Input in) {
            Vector a = S.fromArray(in.a(), 0), c = S.fromArray(in.c(), 0);
            VectorMask m = S.loadMask(in.truths(), 0);
            return new Object[] {c.reduceLanesToLong(ADD), c.reduceLanesToLong(MUL), a.reduceLanesToLong(MIN), a.reduceLanesToLong(MAX), c.reduceLanesToLong(ADD, m), c.reduceLanesToLong(MIN, m),
                c.reduceLanesToLong(MAX, m), IS_REAL ? 0 : a.reduceLanesToLong(XOR), IS_REAL ? 0 : a.reduceLanesToLong(AND, m), IS_REAL ? 0 : a.reduceLanesToLong(OR, m)};
        }

        static Object[] casts(Input in) {
            Vector a = S.fromArray(in.a(), 0);
            return new Object[] {a.castShape(BYTES, 0), a.castShape(SHORTS, 0), a.castShape(INTS, 0), a.castShape(LONGS, 0), a.castShape(FLOATS, 0), a.castShape(DOUBLES, 0),
                a.reinterpretShape(SMALL, 0), a.reinterpretShape(LARGE, 0), a.reinterpretAsBytes().convert(IS_OLD ? B2S : ZERO_EXTEND_B2S, 0), a.reinterpretAsShorts().convert(IS_OLD ? S2L : ZERO_EXTEND_S2L, 0)};
        }

        static Object[] moves(Input in) {
            Vector a = S.fromArray(in.a(), 0), b = S.fromArray(in.b(), 0);
            return new Object[] {a.rearrange(BACKWARDS), a.rearrange(BACKWARDS, S.loadMask(in.truths(), 0)), a.slice(COUNT / 2, b), a.slice(in.number() % COUNT), BACKWARDS.toVector()};
        }
    }

    /** Nearly backwards. */
    static VectorShuffle<?> backwards(VectorSpecies<?> species) { return VectorShuffle.fromOp(species, lane -> species.length() - 1 - lane ^ lane >> 2); }

    static Object numbers(Class<?> type, int count, Random random, boolean areTame) {
        Object array = Array.newInstance(type, count);
        for (int i = 0; i < count; i++) {
            boolean isExtreme = !areTame && random.nextInt(3) > 0;
            long integer = isExtreme ? INTEGERS[random.nextInt(INTEGERS.length)] : areTame ? random.nextInt(9) - 4 | 1 : random.nextLong();
            // Tame numbers have the same sum and product in any order.
            double real = isExtreme ? REALS[random.nextInt(REALS.length)] : areTame ? Math.scalb(Math.signum(integer), random.nextInt(3)) : random.nextGaussian() * 1e3;
            if (type == byte.class) Array.setByte(array, i, (byte) integer);
            else if (type == short.class) Array.setShort(array, i, (short) integer);
            else if (type == int.class) Array.setInt(array, i, (int) integer);
            else if (type == long.class) Array.setLong(array, i, integer);
            else if (type == float.class) Array.setFloat(array, i, (float) real);
            else Array.setDouble(array, i, real);
        }
        return array;
    }

    static Input input(VectorSpecies<?> species, Random random) {
        int count = species.length() + 1, share = random.nextInt(5);
        boolean[] truths = new boolean[count];
        for (int i = 0; i < count; i++) truths[i] = random.nextInt(4) < share;
        Class<?> type = species.elementType();
        return new Input(numbers(type, count, random, false), numbers(type, count, random, false), numbers(type, count, random, true), truths, random.nextInt(count + 4));
    }

    /** A result as an array of primitives or a box, in which all NaNs are equal. */
    static Object plain(Object result) {
        return result instanceof Vector<?> vector ? vector.toArray() : result instanceof VectorMask<?> mask ? mask.toArray() : result;
    }

    static String text(Object... values) { return Arrays.deepToString(values); }

    @SuppressWarnings("unchecked")
    static void check(String name, VectorSpecies<?> species, byte[] classFile) throws ReflectiveOperationException {
        nextSpecies = species;
        var subject = (Function<Input, Object[][]>) MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass().getConstructor().newInstance();
        Random random = new Random(name.hashCode());
        Input[] inputs = new Input[INPUTS];
        Arrays.setAll(inputs, number -> input(species, random));
        Object[][][] first = new Object[INPUTS][][];
        for (int run = 0; run < PASSES * INPUTS; run++) {
            Input input = inputs[run % INPUTS];
            Object[][] results = subject.apply(input);
            if (run < INPUTS) first[run] = results;
            for (int group = 0; group < results.length; group++)
                for (int number = 0; number < results[group].length; number++) {
                    Object result = results[group][number] = plain(results[group][number]), expected = first[run % INPUTS][group][number];
                    if (!Objects.deepEquals(result, expected))
                        System.out.println(name + " " + group + "." + number + " of " + text(input.a, input.b, input.truths, input.number) + " became " + text(result) + " from " + text(expected));
                }
        }
        System.out.println(name + " " + Arrays.deepHashCode(first));
    }

    public static void main(String[] args) throws Exception {
        List<String> chosen = args.length > 0 ? List.of(args) : List.of("byte256", "short64", "int512", "long128", "float256", "double512");
        byte[] classFile = VectorOperations.class.getResourceAsStream("VectorOperations$Subject.class").readAllBytes();
        for (Class<?> type : TYPES)
            for (int bits = 64; bits <= 512; bits *= 2)
                if (chosen.contains("all") || chosen.contains(type.getName() + bits))
                    check(type.getName() + bits, VectorSpecies.of(type, VectorShape.forBitSize(bits)), classFile);
    }
}
