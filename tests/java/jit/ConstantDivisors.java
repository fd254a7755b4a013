// Division by constants and other strength reductions agree with the general operation.
// flags: -Xbatch
// compiled: ints longs
public class ConstantDivisors {
    static long hash;

    static void mix(long a, long b, long c, long d) { hash = (((hash * 31 + a) * 31 + b) * 31 + c) * 31 + d; }

    static void ints(int x, int y) {
        mix(x / 2, x / 3, x / 7, x / 641);
        mix(x / -1, x / -4, x / -7, x / Integer.MIN_VALUE);
        mix(x % 2, x % 10, x % -16, x % Integer.MAX_VALUE);
        mix((x & 0xffff) / 8, (x >>> 1) % 8, Math.abs(x) % 4, x % 2 == 1 ? 1 : 0);
        mix(x / (y | 1), x % (y | 1), x * 6 / 3, x << 4 >> 4);
        mix(x + 1 > x ? 1 : 0, x - y < 0 ? 1 : 0, -x > 0 ? 1 : 0, x >= 0 && x < y ? 1 : 0);
        mix(x << y | x >>> -y, x << 7 ^ x >>> 25, x << 7 | x >> 25, (long) (x + y) - y);
        mix((x >> 31 ^ x) < 0 ? 1 : 0, Math.abs(x) < 0 ? 1 : 0, (byte) x == 200 ? 1 : 0, x + Integer.MIN_VALUE < y + Integer.MIN_VALUE ? 1 : 0);
    }

    static void longs(long x, long y) {
        mix(x / 2, x / 3, x / 7, x / 1_000_000_007);
        mix(x / -1, x / -(1L << 40), x / 0x100000001L, x / Long.MIN_VALUE);
        mix(x % 2, x % 10, x % 998_244_353, x % Long.MAX_VALUE);
        mix(x / (y | 1), x % (y | 1), (x & 0xffffffffL) / (y >>> 32 | 1), (long) (int) x / ((int) y | 1));
        mix(x << y | x >>> -y, (int) (x >>> 32), (int) x >>> 1, x * 0xffffffffL);
    }

    public static void main(String[] args) {
        long seed = 1;
        for (int i = 0; i < 12_000; i++) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            ints((int) (seed >> 32) >> i, i);
            longs(seed >> i, seed >>> i / 64);
        }
        long[] edges = {0, 1, -1, 6, -7, 32, 64, Integer.MAX_VALUE, Integer.MIN_VALUE, 0xffffffffL, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long x : edges) {
            System.out.println(hash);
            hash = 0;
            for (long y : edges) { ints((int) x, (int) y); longs(x, y); }
        }
        System.out.println(hash);
    }
}
