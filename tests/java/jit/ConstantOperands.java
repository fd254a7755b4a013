// flags: -Xbatch
// Arithmetic that the compiler folds, strength-reduces or decides from ranges, on the values where that goes wrong.
// compiled: divideInts divideLongs identities reals
public class ConstantOperands {
    static final long[] EDGES = {0, 1, -1, 2, 3, -7, 31, 32, 63, 64, 127, 128, 255, 256, 65535, 1000000006, Integer.MAX_VALUE,
        Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    static final double[] REALS = {0.0, -0.0, 1, -1.5, 2.5, 3e9, -3e19, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static long mix(long h, long value) { return (h ^ value) * 0x9e3779b97f4a7c15L + (h >>> 29); }
    static long mix(long h, double value) { return mix(h, Double.doubleToLongBits(value)); }
    static long mix(long h, boolean value) { return mix(h, value ? 1 : 2); }

    static long divideInts(long h, int x) {
        int p = x >>> 1;
        h = mix(mix(mix(mix(h, x / 1), x % 1), p / 1), p % 1);
        h = mix(mix(mix(mix(h, x / -1), x % -1), p / -1), p % -1);
        h = mix(mix(mix(mix(h, x / 2), x % 2), p / 2), p % 2);
        h = mix(mix(mix(mix(h, x / -2), x % -2), p / -2), p % -2);
        h = mix(mix(mix(mix(h, x / 3), x % 3), p / 3), p % 3);
        h = mix(mix(mix(mix(h, x / -3), x % -3), p / -3), p % -3);
        h = mix(mix(mix(mix(h, x / 7), x % 7), p / 7), p % 7);
        h = mix(mix(mix(mix(h, x / 10), x % 10), p / 10), p % 10);
        h = mix(mix(mix(mix(h, x / 16), x % 16), p / 16), p % 16);
        h = mix(mix(mix(mix(h, x / 641), x % 641), p / 641), p % 641);
        h = mix(mix(mix(mix(h, x / 1000000007), x % 1000000007), p / 1000000007), p % 1000000007);
        h = mix(mix(mix(mix(h, x / 2147483647), x % 2147483647), p / 2147483647), p % 2147483647);
        h = mix(mix(mix(mix(h, x / -2147483647), x % -2147483647), p / -2147483647), p % -2147483647);
        h = mix(mix(mix(mix(h, x / -2147483648), x % -2147483648), p / -2147483648), p % -2147483648);
        h = mix(mix(mix(mix(h, x / 1073741824), x % 1073741824), p / 1073741824), p % 1073741824);
        return h;
    }

    static long divideLongs(long h, long x) {
        long p = x >>> 1;
        h = mix(mix(mix(mix(h, x / 1L), x % 1L), p / 1L), p % 1L);
        h = mix(mix(mix(mix(h, x / -1L), x % -1L), p / -1L), p % -1L);
        h = mix(mix(mix(mix(h, x / 2L), x % 2L), p / 2L), p % 2L);
        h = mix(mix(mix(mix(h, x / -2L), x % -2L), p / -2L), p % -2L);
        h = mix(mix(mix(mix(h, x / 3L), x % 3L), p / 3L), p % 3L);
        h = mix(mix(mix(mix(h, x / -3L), x % -3L), p / -3L), p % -3L);
        h = mix(mix(mix(mix(h, x / 7L), x % 7L), p / 7L), p % 7L);
        h = mix(mix(mix(mix(h, x / 10L), x % 10L), p / 10L), p % 10L);
        h = mix(mix(mix(mix(h, x / 16L), x % 16L), p / 16L), p % 16L);
        h = mix(mix(mix(mix(h, x / 641L), x % 641L), p / 641L), p % 641L);
        h = mix(mix(mix(mix(h, x / 1000000007L), x % 1000000007L), p / 1000000007L), p % 1000000007L);
        h = mix(mix(mix(mix(h, x / 2147483647L), x % 2147483647L), p / 2147483647L), p % 2147483647L);
        h = mix(mix(mix(mix(h, x / -2147483647L), x % -2147483647L), p / -2147483647L), p % -2147483647L);
        h = mix(mix(mix(mix(h, x / -2147483648L), x % -2147483648L), p / -2147483648L), p % -2147483648L);
        h = mix(mix(mix(mix(h, x / 1073741824L), x % 1073741824L), p / 1073741824L), p % 1073741824L);
        h = mix(mix(mix(mix(h, x / 4294967296L), x % 4294967296L), p / 4294967296L), p % 4294967296L);
        h = mix(mix(mix(mix(h, x / 1000000000000000000L), x % 1000000000000000000L), p / 1000000000000000000L), p % 1000000000000000000L);
        h = mix(mix(mix(mix(h, x / 9223372036854775807L), x % 9223372036854775807L), p / 9223372036854775807L), p % 9223372036854775807L);
        h = mix(mix(mix(mix(h, x / -9223372036854775808L), x % -9223372036854775808L), p / -9223372036854775808L), p % -9223372036854775808L);
        h = mix(mix(mix(mix(h, x / 4611686018427387904L), x % 4611686018427387904L), p / 4611686018427387904L), p % 4611686018427387904L);
        return h;
    }

    static long identities(long h, int a, int b, long c) {
        h = mix(mix(mix(h, a << 33), a >> 20 >> 20), a >>> 31 >>> 1);
        h = mix(mix(mix(h, a << (b & 31)), c << (b & 31)), c >>> (b & 63));
        h = mix(mix(mix(h, a << 7 | a >>> 25), c << 13 ^ c >>> 51), a & 0xffffffffL);
        h = mix(mix(mix(h, a + 1 > a), a - 1 < a), (a & 0xff) * (b & 0xffffff) < 0);
        h = mix(mix(mix(h, Math.abs(a) < 0), -(a & Integer.MIN_VALUE) > 0), Math.abs(c) >= 0);
        h = mix(mix(mix(h, a % 4 == 0), a % 4 == 1), (byte) a + (char) b + (short) c);
        h = mix(mix(mix(h, a < b ? a : b), a < b ? b : a), (a + b) - b);
        h = mix(mix(mix(h, Long.compare(a, c)), Integer.compareUnsigned(a, b)), (int) (long) a);
        return b == 0 ? h : mix(mix(mix(mix(h, a / b), a % b), c / b), c % b);
    }

    static long reals(long h, double a, double b) {
        float x = (float) a, y = (float) b;
        h = mix(mix(mix(mix(h, a < b), !(a < b)), a >= b), !(a >= b));
        h = mix(mix(mix(mix(h, x <= y), !(x > y)), a == b), a != a);
        h = mix(mix(mix(mix(h, a / 4), a / 3), x / 0.5f), a + 0.0);
        h = mix(mix(mix(mix(h, (int) a), (long) a), (int) x), (char) a);
        h = mix(mix(mix(mix(h, Math.min(a, b)), Math.max(x, y)), a % b), x % y);
        h = mix(mix(mix(mix(h, Math.floor(a)), Math.rint(a)), Math.round(a)), Math.fma(a, b, 1));
        return mix(mix(mix(h, -a), 0 - a), Double.compare(a, b));
    }

    public static void main(String[] args) {
        for (int round = 0; round < 40; round++) {
            long divided = 0, folded = 0, floating = 0;
            for (long a : EDGES) {
                divided = divideLongs(divideInts(divided, (int) a), a);
                for (long b : EDGES) folded = identities(folded, (int) a, (int) b, a ^ b << 1);
            }
            for (double a : REALS) for (double b : REALS) floating = reals(floating, a, b);
            if (round % 13 == 0) System.out.println(divided + " " + folded + " " + floating);
        }
    }
}
