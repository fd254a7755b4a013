// Loops that are split, dissolved or replaced by a call, and tests that some paths skip.
// compiled: sizes either drain lookUp window move fill hashes
import java.util.Arrays;
import java.util.function.IntToLongFunction;

public class LoopShapes {
    interface Shape {
        int size(int scale);
    }

    record Square(int side) implements Shape {
        public int size(int scale) {
            return side * side * scale;
        }
    }

    record Line(int[] points) implements Shape {
        public int size(int scale) {
            return points[scale];
        }
    }

    static class Reader {
        char[] text;
        int at, end;

        int next() {
            return at < end ? text[at++] : -1;
        }
    }

    static int[] ints = new int[300];
    static long[] longs = new long[300];
    static byte[] bytes = new byte[600];
    static double[] doubles = new double[300];

    static long sizes(Shape shape, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += shape.size(i);
        return sum;
    }

    static long either(int[] maybe, int count, int stop) {
        int i = 0, last = 0;
        for (; i < count; i++) {
            last = maybe == null ? i * 3 : maybe[i];
            if (last == stop) break;
            bytes[i] += last;
        }
        return i * 1000L + last;
    }

    static long drain(Reader reader, int from, int end) {
        reader.at = from;
        reader.end = end;
        long hash = 0;
        try {
            for (int c; (c = reader.next()) >= 0; ) hash = hash * 33 + c;
        } catch (ArrayIndexOutOfBoundsException e) {
            hash = -hash;
        }
        return hash + reader.at;
    }

    static long lookUp(int[] table, int mask, int x) {
        for (int i = 0; i < 100; i++) ints[i] = x = x * 5 + table[x & mask] + table[x >>> 28];
        return x;
    }

    static long window(int at) {
        int sum = 0;
        for (int row = -1; row <= 1; row++) {
            for (int column = 2; column > -3; column -= 2) ints[0] = sum += ints[at + row * 10 + column];
        }
        return sum;
    }

    static long move(Object[] to, int at, Object[] from, int start, int count) {
        for (int i = 0; i < count; i++) to[at + i] = from[start + i];
        return Arrays.hashCode(to);
    }

    static long move(long[] to, int at, long[] from, int start, int count) {
        int i = 0;
        for (; i <= count; i++) to[at++] = from[start + i];
        return at * 1000L + i;
    }

    static long fill(int from, int to, int value) {
        for (int i = from; i < to; i++) ints[i] = -1;
        for (int i = from; i < to; i++) doubles[i] = -0.0;
        for (int i = from; i < to; i++) longs[i] = 0xffffffffL;
        for (int i = from; i < 2 * to; i++) bytes[i] = (byte) value;
        return 0;
    }

    static long hashes(int count) {
        int a = 5381, b = 1;
        long c = 7;
        for (int i = 0; i < count; i++) a = (a << 5) + a + bytes[i];
        for (int i = 0; i < count; i++) b = ints[i] - b * 0x10001;
        for (int i = 0; i < count; i++) c = c * 0x100000001b3L - longs[i];
        return a + b + c;
    }

    /** Makes the test hot with the cases below `usual`, then shows what each case returns and leaves behind. */
    static void test(String name, int usual, int cases, IntToLongFunction test) {
        StringBuilder line = new StringBuilder(name);
        for (int which = 0; which < cases; which++) {
            for (int i = 0; i < 1500; i++) test.applyAsLong(i % usual);
            for (int i = 0; i < 300; i++) doubles[i] = longs[i] = ints[i] = bytes[i] = bytes[i + 300] = (byte) (i * 7);
            try {
                line.append(' ').append(test.applyAsLong(which));
            } catch (RuntimeException e) {
                line.append(' ').append(e.getClass().getSimpleName());
            }
            line.append('/').append(Arrays.deepHashCode(new Object[] {ints, longs, bytes, doubles}));
        }
        System.out.println(line);
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Square(3), new Line(ints), new Line(new int[50]), new Line(null), null, scale -> scale};
        test("sizes", 2, 6, k -> sizes(shapes[k], 100));
        int[][] maybe = {null, ints, null, ints, new int[9]};
        test("either", 4, 5, k -> either(maybe[k], 100, k < 2 ? 1000 : 63));
        Reader reader = new Reader();
        reader.text = "reading".repeat(20).toCharArray();
        int[] starts = {0, 5, 140, -1, 100}, ends = {100, 140, 0, 50, 141};
        test("drain", 2, 5, k -> drain(reader, starts[k], ends[k]));
        int[] masks = {63, 15, 64, -1, 0}, table = new int[64];
        Arrays.setAll(table, i -> i * 0x9e3779b9);
        test("lookUp", 2, 6, k -> k < 5 ? lookUp(table, masks[k], k) : lookUp(new int[4], 3, 1));
        int[] centres = {50, 12, 287, 288, 11};
        test("window", 3, 5, k -> window(centres[k]));
        int[] targets = {0, 3, 11, 10, 150, -1}, counts = {200, 200, 200, 5, 200, 200};
        test("longs", 1, 6, k -> move(longs, targets[k], longs, 10, counts[k]));
        Object[] objects = new Object[300];
        Arrays.setAll(objects, i -> i == 150 ? "text" : i);
        test("objects", 1, 7, k -> {
            Object[] copy = objects.clone();
            return k < 6 ? move(copy, targets[k], copy, 10, counts[k]) : move(new Integer[300], 0, copy, 0, 200);
        });
        int[] limits = {290, 300, 13, 14, 15, 301};
        test("fill", 1, 6, k -> fill(1, limits[k], 0x180 + k));
        test("hashes", 1, 6, k -> hashes(limits[k]));
    }
}
