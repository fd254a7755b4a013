// Counted loops whose checks have moved out, at the edges: overflow, early exits, and exceptions in mid-loop.
// compiled: up upInclusive byThree down until longs fill fillDown stride longStride scaled pairs once countDown find
// compiled: rows chars
import java.util.Arrays;
import java.util.function.LongSupplier;

public class LoopBounds {
    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;

    static long up(int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) sum += i % 4 + i / 2;
        return sum;
    }

    static long upInclusive(int from, int to, int most) {
        long sum = 0;
        int trips = 0;
        for (int i = from; i <= to; i++) {
            sum += i % 8;
            if (++trips == most) break;
        }
        return sum * 1000 + trips;
    }

    static long byThree(int from, int to, int most) {
        long sum = 0;
        int trips = 0;
        for (int i = from; i < to; i += 3) {
            if (trips++ == most) break;
            sum += i / 4;
        }
        return sum * 1000 + trips;
    }

    static long down(int from, int to, int most) {
        long sum = 0;
        int trips = 0;
        for (int i = from; i >= to; i -= 2) {
            if (trips++ == most) break;
            sum += i % 2 + (long) i;
        }
        return sum * 1000 + trips;
    }

    static long until(int from, int to) {
        long sum = 0;
        for (int i = from; i != to; i++) sum += (long) i ^ i >> 3;
        return sum;
    }

    static long longs(long from, long to, int most) {
        long sum = 0;
        int trips = 0;
        for (long i = from; i <= to; i += 2) {
            if (trips++ == most) break;
            sum += i % 4;
        }
        return sum * 1000 + trips;
    }

    static long fill(int[] a, int from, int to, int offset) {
        for (int i = from; i < to; i++) a[i + offset] = i;
        return 0;
    }

    static long fillDown(int[] a, int from, int to) {
        for (int i = from; i > to; i--) a[i - 1] = i;
        return 0;
    }

    static long stride(int[] a, int from, int to, int step) {
        for (int i = from; i < to; i += step) a[i]++;
        return 0;
    }

    static long longStride(int[] a, long from, long to, int step) {
        for (long i = from; i <= to; i += step) a[(int) i]++;
        return 0;
    }

    static long scaled(int[] a, int count, int scale, int offset) {
        for (int i = 0; i < count; i++) a[i * scale + offset] += i;
        return 0;
    }

    static long pairs(int[] a, int count) {
        for (int i = 0, j = count - 1; i + 1 < count; i += 2, j--) a[i + 1] += a[i] + a[j];
        return 0;
    }

    static long once(int[] a, int from, int to) {
        int i = from;
        do {
            a[i] ^= i;
        } while (++i < to);
        return i;
    }

    static long countDown(int[] a, int at, int count) {
        while (count-- > 0) a[at++] -= count;
        return at * 1000L + count;
    }

    static long find(int[] a, int limit, int wanted) {
        for (int i = 0; i < limit; i++) {
            if (a[i] == wanted) return i;
        }
        return -1;
    }

    static long rows(int[] a, int[][] table, int row, int count, int divisor) {
        for (int i = 0; i < count; i++) {
            a[i] = 7;
            a[i] += table[row][i] + 100 / divisor;
        }
        return 0;
    }

    static long chars(String text, int from, int to) {
        long hash = 0;
        for (int i = from; i < to; i++) hash = hash * 31 + text.charAt(i);
        return hash;
    }

    static int[] data = new int[200];

    /** Makes the usual call hot, then shows what each unusual one returns and leaves in the array. */
    static void test(String name, LongSupplier usual, LongSupplier... unusual) {
        StringBuilder line = new StringBuilder(name);
        for (LongSupplier call : unusual) {
            for (int i = 0; i < 1500; i++) usual.getAsLong();
            Arrays.setAll(data, i -> i * 3);
            try {
                line.append(' ').append(call.getAsLong());
            } catch (RuntimeException e) {
                line.append(' ').append(e.getClass().getSimpleName());
                if (e instanceof ArrayIndexOutOfBoundsException) line.append('(' + e.getMessage() + ')');
            }
            line.append('/').append(Arrays.hashCode(data));
        }
        System.out.println(line);
    }

    public static void main(String[] args) {
        int[] a = data;
        int[][] table = {new int[200], new int[90], null};
        String text = "counted".repeat(30);
        test("up", () -> up(0, 100), () -> up(MAX - 50, MAX), () -> up(MIN, MIN + 3), () -> up(-40, 40), () -> up(5, 5),
                () -> up(MAX - 20_000, MAX), () -> up(MAX, MIN));
        test("upInclusive", () -> upInclusive(0, 99, 90) + upInclusive(0, 99, 200), () -> upInclusive(MAX - 9, MAX - 1, 99),
                () -> upInclusive(MIN, MIN, 99), () -> upInclusive(MIN, MIN + 2, 99), () -> upInclusive(MAX - 9, MAX, 99));
        test("byThree", () -> byThree(0, 300, 90) + byThree(0, 300, 200), () -> byThree(MAX - 30, MAX - 2, 99),
                () -> byThree(MAX - 31, MAX, 99), () -> byThree(MAX - 30, MAX, 99), () -> byThree(MIN, MIN + 5, 99));
        test("down", () -> down(200, 0, 90) + down(200, 0, 200), () -> down(MIN + 31, MIN + 2, 99),
                () -> down(MAX, MAX - 4, 99), () -> down(MIN + 31, MIN + 1, 99), () -> down(MIN + 30, MIN, 99));
        test("until", () -> until(0, 100), () -> until(7, 7), () -> until(MAX - 40, MIN + 40));
        test("longs", () -> longs(0, 200, 90) + longs(0, 200, 200), () -> longs(Long.MIN_VALUE, Long.MIN_VALUE + 3, 99),
                () -> longs(Long.MAX_VALUE - 30, Long.MAX_VALUE, 99), () -> longs(MAX - 9L, MAX + 9L, 99));
        test("fill", () -> fill(a, 0, 100, 5), () -> fill(a, 0, 200, 0), () -> fill(null, 3, 3, 0),
                () -> fill(a, MIN, MIN + 90, MIN), () -> fill(a, MAX - 90, MAX, MIN + 100), () -> fill(a, 0, 200, 1),
                () -> fill(a, 0, 50, -1), () -> fill(null, 0, 1, 0));
        test("fillDown", () -> fillDown(a, 150, 20), () -> fillDown(a, 200, 0), () -> fillDown(a, 200, -1),
                () -> fillDown(a, 201, 0));
        test("stride", () -> stride(a, 1, 200, 2), () -> stride(a, 0, 201, 3), () -> stride(a, 5, 200, MAX),
                () -> stride(a, 50, 200, -7), () -> stride(a, 0, 201, 4));
        test("longStride", () -> longStride(a, 1, 199, 2), () -> longStride(a, 1L << 32, (1L << 32) + 99, 3),
                () -> longStride(a, 0, 200, 2), () -> longStride(a, 9, 20, -1));
        test("scaled", () -> scaled(a, 60, 3, 1), () -> scaled(a, 60, -3, 199), () -> scaled(a, 60, 0, 9),
                () -> scaled(a, 5, 1 << 30, 0), () -> scaled(a, 60, 4, 0), () -> scaled(a, 60, -4, 199));
        test("pairs", () -> pairs(a, 150), () -> pairs(a, 199), () -> pairs(a, 200), () -> pairs(a, 201));
        test("once", () -> once(a, 0, 100), () -> once(a, 150, 3), () -> once(a, 150, 201), () -> once(a, MAX, 5));
        test("countDown", () -> countDown(a, 3, 100), () -> countDown(a, 0, 200), () -> countDown(a, 0, 0),
                () -> countDown(a, 150, MIN), () -> countDown(a, 150, MAX));
        test("find", () -> find(a, 100, -5) + find(a, 100, a[90]), () -> find(a, 200, 597), () -> find(a, MAX, 30),
                () -> find(a, MAX, 1));
        test("rows", () -> rows(a, table, 0, 100, 3), () -> rows(a, table, 7, 0, 0), () -> rows(a, table, 1, 100, 3),
                () -> rows(a, table, 2, 100, 3), () -> rows(a, table, 3, 100, 3), () -> rows(a, table, 0, 100, 0));
        test("chars", () -> chars(text, 3, 100), () -> chars(text, 0, 210), () -> chars("\u0394" + text, 0, 211),
                () -> chars(text, 0, 211), () -> chars(text, -1, 9));
    }
}
