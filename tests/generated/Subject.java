import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What every generated program extends: the state that it works on, and the loop that runs it. The first rounds give
 * it tame inputs, on which the JIT speculates. The later ones bring extreme numbers, short arrays, aliases and nulls.
 */
public abstract class Subject {
    private static final int TAME_ROUNDS = 24;
    private static final int ROUNDS = 48;
    private static final long[] EDGES = {0, -1, 1, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE - 3, 127,
        128, -129, 65535, 32768, 31, 32, 64, -7, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 32, 0xffffffffL};
    private static final double[] REAL_EDGES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1e300, -2.5e9, 1e19, 0.5, -1.5, 2.5};

    interface Operator {
        int apply(int x, int y, long z, Cell cell);
    }

    static class Cell implements Cloneable {
        int i, j;
        long l;
        float f;
        double d;
        byte b;
        short s;
        char c;
        boolean z;
        volatile int shared;
        Cell next;
        Object o;

        Cell(int i) {
            this.i = i;
        }

        Cell(int j, Cell next) {
            this.j = j;
            this.next = next;
        }

        Cell nextOrThis() {
            return next == null ? this : next;
        }

        synchronized int locked(int x) {
            return j += x;
        }

        Cell copy() {
            try {
                return (Cell) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static final class Marked extends Cell implements Operator {
        Marked(int i) {
            super(i);
        }

        @Override
        Cell nextOrThis() {
            return this;
        }

        @Override
        public int apply(int x, int y, long z, Cell cell) {
            return i += x;
        }
    }

    record Pair(int first, long second, Cell cell) {
        static Pair of(int x) {
            return new Pair(x, -x, new Cell(x));
        }
    }

    static final class Failure extends RuntimeException {
        final int code;

        Failure(int code) {
            super(null, null, false, false);
            this.code = code;
        }

        Failure(Cell cell) {
            this(cell.i);
            object = cell;
        }
    }

    static final Failure FAILURE = new Failure(7);
    static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};
    static final MethodHandle ONE = MethodHandles.constant(int.class, 1), TWO = MethodHandles.constant(int.class, 2);
    static final VarHandle CELL_I;
    static final AtomicInteger counter = new AtomicInteger();
    static final Operator[] operators = {(x, y, z, cell) -> x + y, (x, y, z, cell) -> cell.j += x,
        (x, y, z, cell) -> (object = cell) == null ? x : y, (x, y, z, cell) -> x / y};

    static {
        try {
            CELL_I = MethodHandles.lookup().findVarHandle(Cell.class, "i", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int round, size, si;
    static volatile int volatileInt;
    static long sl;
    static float sf;
    static double sd;
    static byte sb;
    static short ss;
    static char sc;
    static int[] ints0, ints1, ints2;
    static long[] longs0, longs1;
    static float[] floats0, floats1;
    static double[] doubles0, doubles1;
    static byte[] bytes0, bytes1;
    static short[] shorts0, shorts1;
    static char[] chars0, chars1;
    static boolean[] flags;
    static int[][] matrix;
    static Object[] objects;
    static Cell cell0, cell1;
    /** It outlives many collections. */
    static Cell elder = new Cell(1);
    static Pair pair;
    static Object object;
    static Integer boxed;
    static String text, wide;
    static Operator operator;

    private static Subject subject;
    private static long random, hash;

    abstract long run(int x, int y, long z, Cell cell);

    static void register(Subject program, long seed) {
        subject = program;
        random = seed;
    }

    /** Prints a line for each class: its name, a hash of all that it did, and how many of its rounds threw. */
    public static void main(String[] classes) throws ClassNotFoundException {
        for (String name : classes) {
            Class.forName(name);
            hash = 0;
            int thrown = 0;
            for (round = 0; round < ROUNDS; round++) {
                prepare();
                Cell cell = rarely() ? cell0 : rarely() && rarely() ? null : newCell();
                try {
                    see(subject.run((int) integer(), (int) integer(), integer(), cell));
                } catch (RuntimeException | LinkageError e) {
                    see(e);
                    seeLine(e, name);
                    thrown++;
                }
                see(cell);
                seeState();
            }
            System.out.println(new StringBuilder(name).append(' ').append(hash).append(' ').append(thrown));
        }
    }

    /** Changes the final field `step`. */
    static void overwrite(Object holder) {
        try {
            java.lang.reflect.Field step = holder.getClass().getDeclaredField("step");
            step.setAccessible(true);
            step.setInt(holder, 11);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static int below(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return (int) (random >>> 33) % bound;
    }

    private static boolean rarely() {
        return round >= TAME_ROUNDS && below(6) == 0;
    }

    private static long integer() {
        if (round < TAME_ROUNDS) {
            return below(30) + 1;
        }
        return below(3) == 0 ? EDGES[below(EDGES.length)] : below(2) == 0 ? below(40) - 4 : random ^ random >>> 29;
    }

    private static double real() {
        return round >= TAME_ROUNDS && below(3) == 0 ? REAL_EDGES[below(REAL_EDGES.length)] : integer() / 7.0;
    }

    private static int length() {
        return rarely() ? below(size) : size;
    }

    private static Cell newCell() {
        Cell cell = rarely() ? new Marked(below(9)) : new Cell((int) integer());
        cell.l = integer();
        cell.d = real();
        cell.next = rarely() ? null : new Cell(3);
        return cell;
    }

    private static void prepare() {
        // Filling and hashing arrays costs more than most programs do, so they last for several rounds.
        if (round % (round < TAME_ROUNDS ? 12 : 3) == 0) {
            seeArrays();
            prepareArrays();
        }
        si = volatileInt = (int) integer();
        counter.set(si);
        sl = integer();
        sf = (float) real();
        sd = real();
        sb = (byte) (ss = (short) (sc = (char) integer()));
        elder.next = null;
        elder.o = null;
        cell0 = newCell();
        cell1 = rarely() ? cell0 : newCell();
        pair = new Pair(si, sl, cell1);
        boxed = (int) integer();
        objects = rarely() ? new Cell[8] : new Object[] {cell0, cell1, boxed, cell0, pair, cell1, ints0, cell0};
        object = rarely() ? objects[below(8)] : cell1;
        text = rarely() ? "sp\u0101ce" : "the quick brown fox jumps over the lazy dog, twice over";
        wide = rarely() ? "narrow" : "\u4e16\u754c, \u0101 few wide letters".substring(round % 12);
        operator = rarely() ? new Marked(1) : operators[rarely() ? below(4) : 0];
    }

    private static void prepareArrays() {
        size = 44 + below(24);
        ints0 = ints();
        ints1 = rarely() || rarely() ? ints0 : ints();
        ints2 = rarely() ? ints1 : rarely() && rarely() ? null : ints();
        matrix = new int[][] {ints(), rarely() ? ints0 : ints(), ints(), ints1};
        matrix[2] = matrix[rarely() ? 0 : 2];
        int[] first = ints(), second = ints();
        int a = first.length, b = second.length;
        longs0 = new long[a];
        floats0 = new float[a];
        doubles0 = new double[a];
        bytes0 = new byte[a];
        shorts0 = new short[a];
        chars0 = new char[a];
        flags = new boolean[a];
        fill(first, longs0, floats0, doubles0, bytes0, shorts0, chars0);
        if (rarely() || rarely()) {
            longs1 = longs0;
            floats1 = floats0;
            doubles1 = doubles0;
            bytes1 = bytes0;
            shorts1 = shorts0;
            chars1 = chars0;
        } else {
            fill(second, longs1 = new long[b], floats1 = new float[b], doubles1 = new double[b], bytes1 = new byte[b],
                shorts1 = new short[b], chars1 = new char[b]);
        }
    }

    private static int[] ints() {
        int[] array = new int[length()];
        for (int i = 0; i < array.length; i++) {
            array[i] = (int) integer();
        }
        return array;
    }

    private static void fill(int[] from, long[] l, float[] f, double[] d, byte[] b, short[] s, char[] c) {
        for (int i = 0; i < from.length; i++) {
            l[i] = integer();
            f[i] = (float) (d[i] = real());
            b[i] = (byte) (s[i] = (short) (c[i] = (char) from[i]));
        }
    }

    static void see(long value) {
        hash = (hash ^ value ^ hash >>> 32) * 0x9e3779b97f4a7c15L + 1;
    }

    static void see(double value) {
        see(Double.doubleToLongBits(value));
    }

    static void see(Object value) {
        see(value, 3);
    }

    static int kind(Object value) {
        return value == null ? 0 : value instanceof Cell cell ? cell.i : value instanceof Number ? 2 : 3;
    }

    private static void see(Object value, int depth) {
        see(value == null ? 0 : value == cell0 ? 1 : value == cell1 ? 2 : value == object ? 3 : 4);
        if (depth == 0 || value == null) {
            return;
        }
        if (value instanceof Cell cell) {
            see(cell.i + 31L * cell.j + 961L * cell.shared + cell.l);
            see(cell.b + 257L * cell.s + 65537L * cell.c + (cell.z ? 1L << 40 : 0));
            see(cell.f);
            see(cell.d);
            see(Thread.holdsLock(cell) ? 1 : cell instanceof Marked ? 2 : 3);
            see(cell.next, depth - 1);
            see(cell.o, depth - 1);
        } else if (value instanceof Pair pair) {
            see(pair.first + 31 * pair.second);
            see(pair.cell, depth - 1);
        } else if (value instanceof int[] array) {
            see(java.util.Arrays.hashCode(array));
        } else if (value instanceof Object[] array) {
            for (Object element : array) {
                see(element, depth - 1);
            }
        } else if (value instanceof Failure failure) {
            see(failure.code);
        } else if (value instanceof Throwable thrown) {
            see(thrown.getClass().getName().hashCode());
            if (thrown instanceof IndexOutOfBoundsException || thrown instanceof NegativeArraySizeException) {
                see(String.valueOf(thrown.getMessage()).hashCode());
            }
        } else if (value instanceof Number || value instanceof Character || value instanceof Boolean) {
            see(value.hashCode());
        }
    }

    private static void seeLine(Throwable thrown, String program) {
        if (round % 4 == 3) {
            for (StackTraceElement frame : thrown.getStackTrace()) {
                see(frame.getClassName().startsWith(program) ? frame.getLineNumber() : 0);
            }
        }
    }

    private static void seeState() {
        see(si + 31L * volatileInt + 961L * counter.get() + sl);
        see(sb + 257L * ss + 65537L * sc);
        see(sf);
        see(sd);
        see(new Object[] {cell0, cell1, pair, object, boxed, elder.next, elder.o}, 4);
        see(objects, 2);
        if (round == ROUNDS - 1) {
            seeArrays();
        }
    }

    private static void seeArrays() {
        if (round > 0) {
            see(new Object[] {ints0, ints1, ints2, matrix});
            see(java.util.Arrays.hashCode(flags));
            see(longs0, floats0, doubles0, bytes0, shorts0, chars0);
            see(longs1, floats1, doubles1, bytes1, shorts1, chars1);
        }
    }

    private static void see(long[] l, float[] f, double[] d, byte[] b, short[] s, char[] c) {
        for (int i = 0; i < l.length; i++) {
            see(l[i] + b[i] + 257L * s[i] + 65537L * c[i] + 31L * Float.floatToIntBits(f[i]));
            see(d[i]);
        }
    }
}
