// Trip counts with counters that overflow, negative and large strides, narrow types and empty ranges.
// flags: -Xbatch
// compiled: counts exact untilOverflow invariants
public class LoopCounters {
    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;

    static long counts(int from, int to) {
        long hash = 0;
        int n = 0, i;
        for (i = from; i < to && n < 40; i++, n++) hash += i;
        hash = hash * 31 + i + n;
        for (n = 0, i = from; i <= to; i++) { hash += i; if (++n == 40) break; }
        hash = hash * 31 + i + n;
        for (n = 0, i = from; i < to; i += 3) { hash += i * 4L + i * 4; if (++n == 40) break; }
        hash = hash * 31 + i + n;
        for (n = 0, i = to; i >= from; i--) { hash ^= i; if (++n == 40) break; }
        hash = hash * 31 + i + n;
        for (n = 0, i = to; i > from; i -= 1 << 30) if (++n == 40) break;
        hash = hash * 31 + i + n;
        for (n = 0, i = from; i != to; i += 2) if (++n == 40) break;
        hash = hash * 31 + i + n;
        for (n = 0, i = from; i + 2 < to - 1; i++) if (++n == 40) break;
        hash = hash * 31 + i + n;
        n = 0;
        for (byte b = (byte) from; b < to && n < 40; b += 5) hash += b + n++;
        for (long l = (long) from << 32; l <= ((long) to << 32 | 0xffffffffL) && n < 80; l += 1L << 33) hash += l + n++;
        return hash;
    }

    static long exact(int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) sum += i;
        for (int i = to; i > from; i--) sum = sum * 3 + i;
        return sum;
    }

    static int untilOverflow(int from) {
        int n = 0;
        for (int i = from; i > 0; i++) n++;
        return n;
    }

    static int invariants(int[] array, Object object, int divisor, int trips) {
        int sum = 0;
        for (int i = 0; i < trips; i++) sum += array[i] + array[3] + 100 / divisor + ((String) object).length();
        return sum;
    }

    public static void main(String[] args) {
        long warm = 0;
        for (int i = 0; i < 6000; i++) {
            warm += counts(i & 3, 8) + exact(i, i + (i & 15)) + untilOverflow(MAX - 3) + invariants(new int[4], "s", 3, 4);
        }
        System.out.println(warm + " " + invariants(null, 1, 0, 0) + " " + invariants(new int[0], null, 0, MIN) + " " + untilOverflow(MAX - 100_000));
        int[] bounds = {0, 1, -5, 120, 130, MAX - 10, MAX - 1, MAX, MIN, MIN + 1, MIN + 10};
        for (int from : bounds) {
            for (int to : bounds) System.out.println(counts(from, to) + " " + ((long) to - from < 200 ? exact(from, to) : 0));
        }
    }
}
