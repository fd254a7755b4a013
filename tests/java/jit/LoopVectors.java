// Element-wise loops and reductions of every type, at every length and overlap, on extreme values.
// variants: -XX:UseAVX=2 -XX:UseAVX=0
// compiled: shift ahead lambda$static$*
import java.util.Arrays;
import java.util.Random;

public class LoopVectors {
    static final int SIZE = 160;
    static byte[] b1 = new byte[SIZE], b2 = new byte[SIZE];
    static short[] s1 = new short[SIZE], s2 = new short[SIZE];
    static char[] c1 = new char[SIZE];
    static int[] i1 = new int[SIZE], i2 = new int[SIZE];
    static long[] l1 = new long[SIZE], l2 = new long[SIZE];
    static float[] f1 = new float[SIZE], f2 = new float[SIZE];
    static double[] d1 = new double[SIZE], d2 = new double[SIZE];
    static boolean[] z1 = new boolean[SIZE];
    static long result;

    interface Kernel {
        void run(int n, int k);
    }

    static void shift(int[] to, int at, int[] from, int start, int n) {
        for (int i = 0; i < n; i++) to[at + i] = from[start + i] + 1;
    }

    static void ahead(byte[] to, byte[] from, int n) {
        for (int i = 0; i < n; i++) to[i + 3] = from[i];
    }

    static final Kernel[] KERNELS = {
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (b1[i] + b2[i] - k); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (b1[i] * b2[i] ^ i); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) ((b1[i] & 0xff) + (b2[i] & 0xff) + 1 >> 1); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (b2[i] >>> 3 | b1[i] << 2); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (b2[i] >> 9 ^ b1[i] << 17); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) Math.abs(b2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) Math.min(b1[i] & 0xff, b2[i] & 0xff); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = b2[i] > b1[i] ? b2[i] : (byte) k; },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) c1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) c1[i] = (char) (b1[i] & 0xff); },
        (n, k) -> { for (int i = 0; i < n; i++) c1[i] = (char) ((c1[i] >> 3) + (s1[i] >> 2)); },
        (n, k) -> { for (int i = 0; i < n; i++) s1[i] = (short) Math.max(c1[i], s2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) s1[i] = (short) (s1[i] * s2[i] >>> k); },
        (n, k) -> { for (int i = 0; i < n; i++) z1[i] = i1[i] < i2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) z1[i] = k > 4; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = i * k + (i2[i] << k * 9); },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = Math.abs(i1[i]) - Math.max(-i2[i], k) >> 1; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = (byte) i2[i] + (char) i1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = (int) (l1[i] >>> 17) + b1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = (int) f1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = (long) i1[i] * i2[i] + (i2[i] & 0xffffffffL); },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] += i * 0x7654321; },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = l1[i] >> k ^ l2[i] >>> 40 ^ -l2[i] << 33; },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = Math.min(Math.abs(l1[i]), l2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) f1[i] = f1[i] * f2[i] + i1[i] / f2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) f1[i] = (float) d1[i] - Math.abs(f2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) f1[i] = Math.max(f1[i], -f2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] -= 0.1 * k * d2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] = Math.min(Math.sqrt(d1[i]), d2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] = f1[i] + (double) i1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = !(f1[i] < f2[i]) ? 1 : 2; },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = d1[i] >= d2[i] ? 5 : -5; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = d1[i] != d2[i] ? k : 0; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = i1[i + 1] - i1[i + 5]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i + 2] = i1[i] * 3; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i + 4] = i1[i] * 3; },
        (n, k) -> { for (int i = 0; i < n; i++) { i1[i] = i; i2[i] = i1[i + 1]; } },
        (n, k) -> { for (int i = 0; i < n; i++) { i1[i + 1] = k; i1[i] = i; } },
        (n, k) -> { for (int i = n; i > 0; i--) i1[i] = i1[i - 1]; },
        (n, k) -> shift(i1, k, i1, 4, n),
        (n, k) -> shift(i1, k, i2, 4, n),
        (n, k) -> ahead(b1, k % 2 == 0 ? b1 : b2, n),
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r += i1[i] * i2[i]; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r = r - b1[i] + c1[i]; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r = i1[i] - r; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r = (r ^ i1[i]) + i2[i]; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r = r * 31 + b1[i]; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) { r += i1[i]; i2[i] = r; } result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) if (i1[i] > r) r = i1[i]; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) if (b1[i] < k) r++; result += r; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r |= c1[i] & 1 << i % 16; result += r; },
        (n, k) -> { long r = k; for (int i = 0; i < n; i++) r += i1[i]; result += r; },
        (n, k) -> { long r = k; for (int i = 0; i < n; i++) r ^= l1[i] + i; result += r; },
        (n, k) -> { long r = k; for (int i = 0; i < n; i++) r = Math.min(r, l1[i]); result += r; },
        (n, k) -> { float r = k; for (int i = 0; i < n; i++) r += i1[i]; result += Float.floatToIntBits(r); },
        (n, k) -> { double r = k; for (int i = 0; i < n; i++) r += 0.1 * l1[i]; result += Double.doubleToLongBits(r); },
    };

    static final double[] ODD = {Double.NaN, 0.0, -0.0, 1, -1e30, 3e9, Double.POSITIVE_INFINITY, Double.MIN_VALUE};
    static final long[] EDGES = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 0x8000, 0x80, -1, 0};
    static final Object[] ARRAYS = {b1, b2, s1, s2, c1, i1, i2, l1, l2, f1, f2, d1, d2, z1};

    static long whole(Random random) {
        return random.nextInt(4) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextLong();
    }

    static double real(Random random) {
        return random.nextInt(3) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextDouble() * 200 - 100;
    }

    static void scramble(Random random) {
        for (int i = 0; i < SIZE; i++) {
            b1[i] = (byte) (s1[i] = (short) (i1[i] = (int) (l1[i] = whole(random))));
            b2[i] = (byte) (s2[i] = (short) (i2[i] = (int) (l2[i] = whole(random))));
            c1[i] = (char) whole(random);
            f1[i] = (float) (d1[i] = real(random));
            f2[i] = (float) (d2[i] = real(random));
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int number = 0; number < KERNELS.length; number++) {
            for (int i = 0; i < 1200; i++) {
                if (i % 100 == 0) scramble(random);
                KERNELS[number].run(150, i % 9);
            }
            // A kernel that only calls another method is short, and takes more calls to become hot.
            for (int i = 0; i < 2400; i++) KERNELS[number].run(2, i % 9);
            long hash = 0;
            for (int n = 0; n <= 150; n += n < 36 ? 1 : 19) {
                scramble(random);
                KERNELS[number].run(n, n % 9);
                hash = hash * 31 + Arrays.deepHashCode(ARRAYS) + result;
            }
            System.out.println(number + " " + hash);
        }
    }
}
