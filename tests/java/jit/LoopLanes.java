// Loops with conditions, exits, strides, tables, carried values and inner loops, at many lengths and on extreme values.
// variants: -XX:UseAVX=2 -XX:UseAVX=0
// compiled: lambda$static$*
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

public class LoopLanes {
    static final int SIZE = 660, ROWS = 9;
    static byte[] b1, b2;
    static short[] s1, s2;
    static char[] c1;
    static int[] i1, i2, few, table = new Random(2).ints(256).toArray();
    static long[] l1, l2;
    static float[] f1, f2;
    static double[] d1, d2, tame;
    static double[][] rows = new double[ROWS][];
    static String narrow, wide;
    static ByteBuffer heap, direct = ByteBuffer.allocateDirect(SIZE).order(ByteOrder.LITTLE_ENDIAN);
    static long result;
    static int total;

    interface Kernel {
        void run(int n, int k);
    }

    static void see(long value) {
        result = result * 31 + value;
    }

    static void see(double value) {
        see(Double.doubleToLongBits(value));
    }

    static int[] either(int k) {
        return k % 2 == 0 ? i1 : i2;
    }

    static final Kernel[] KERNELS = {
        // Conditions
        (n, k) -> { for (int i = 0; i < n; i++) if (d2[i] > k) d1[i] = d2[i] - k; },
        (n, k) -> { for (int i = 0; i < n; i++) if (b1[i] >= 'a' && b1[i] <= 'z') b1[i] -= 32; },
        (n, k) -> { for (int i = 0; i < n; i++) if (!(f1[i] <= f2[i])) s1[i] = (short) i; else l1[i]++; },
        (n, k) -> { for (int i = 0; i < n; i++) f1[i] = f2[i] < 0 ? 0.1f * f2[i] : f2[i] > 50 ? 50 : f2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) if (few[i] == 1 || c1[i] < 999 || l1[i] < 0) i1[i] ^= i2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) if (i > k) i1[i] = i2[i - k - 1]; },
        (n, k) -> { for (int i = 0; i < n; i++) if (few[i] + few[k] < few[n - i]) few[n - i] = k; },
        (n, k) -> { int[] a = few; for (int i = 0; i < n; i++) if (a[k] + b1[i] < a[i]) a[i] = a[k] + b1[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] -= d1[k * k] * d2[i]; },
        // Exits
        (n, k) -> { int i = 0; while (i < n && i1[i] != i1[n * k / 7]) i++; see(i); },
        (n, k) -> { int i = n - 1; while (i >= 0 && b1[i] != k) i--; see(i); },
        (n, k) -> { int i = k; while (b2[i] != (byte) n) i++; see(i); },
        (n, k) -> { for (int i = 0; i < n; i++) { i1[i] += k; if (b1[i] == k) break; i2[i] = i; } },
        (n, k) -> { long r = 0; for (int i = 0; i < n; i++) { if (b1[i] == 9) break; r += i1[i]; if (b2[i] == k) break; } see(r); },
        (n, k) -> { for (int i = 0; i < n; i++) if (tame[i] > 0.99 + k * 0.001) { see(i); return; } },
        (n, k) -> { for (int i = 0; i < n + 9 * k; i++) s1[i] = (short) (s2[i] + i); },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = i2[i] / (b1[i] + 120 + k); },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = i2[i] % (k - 4 | 1); },
        // Directions and strides
        (n, k) -> { for (int i = n; i >= k; i--) i1[i] = Math.max(i1[i], i1[i - k] + 7); },
        (n, k) -> { int[] a = either(k); for (int i = n; i >= 0; i--) i1[i] = a[i + 3 * k] + i; },
        (n, k) -> { for (int i = n - 1; i >= 0; i--) if (s1[i] > 0) c1[i] = (char) b1[i]; },
        (n, k) -> { for (int i = 0, j = n; i < j; i++, j--) { byte t = b1[i]; b1[i] = b1[j]; b1[j] = t; } },
        (n, k) -> { int[] a = either(k); for (int i = 0; i < n; i++) i1[i] = a[n - 1 - i]; },
        (n, k) -> { for (int i = 0; i < n; i += 2) { double x = d1[i], y = d1[i + 1]; d1[i] = x * k - y; d1[i + 1] = x + y * k; } },
        (n, k) -> { for (int i = 0; i < n / 3; i++) i1[i] = (b1[3 * i] & 255) << 16 | (b1[3 * i + 1] & 255) << 8 | b1[3 * i + 2] & 255; },
        (n, k) -> { for (int i = 0; i < n / 4; i++) { b1[4 * i + 2] = (byte) i1[i]; b1[4 * i] = (byte) (i1[i] >> 8); } },
        (n, k) -> { for (int i = 0; i < n / 2; i++) { s1[2 * i] = s2[i]; s1[2 * i + 1] = (short) c1[i]; } },
        (n, k) -> { for (int i = n; i > 2; i -= 3) if (l2[i] > 0) l1[i] += l2[i - 2]; },
        (n, k) -> { for (int i = 0; i < n / 2; i++) f1[i] = f1[2 * i] + f1[2 * i + 1]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i + 9] = i1[i] + k; },
        // Tables
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = (table[b1[i] & 255] / 7 + i2[i] % 1001) / 3; },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] = Math.sqrt(d2[(b1[i] & 255) + 70 * k]) / k; },
        (n, k) -> { for (int i = 0; i < n; i++) if (b2[i] >= 0) i1[i] = c1[b2[i]] / 3 + i2[i] / 5 + i1[i] / 9; },
        (n, k) -> { for (int i = 0; i < n; i++) f1[i] = (float) b1[i2[i] & 511] / f2[i] / k; },
        // Arithmetic
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = i1[i] % 10007 + i2[i] / -7 + i2[i] / 8 + i1[i] % 16; },
        (n, k) -> { for (int i = 0; i < n; i++) s1[i] = (short) (s2[i] / 3 + (b1[i] & 255) % 10 + s1[i] / -32767); },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = l2[i] / 16 + (long) s1[i] / 10 + l1[i] * l2[i]; },
        (n, k) -> { for (int i = 0; i < n; i++) i1[i] = Integer.rotateLeft(i1[i], 5) ^ Integer.reverseBytes(i2[i]); },
        (n, k) -> { for (int i = 0; i < n; i++) l1[i] = Long.rotateRight(l1[i], b1[i]) + (l2[i] >> i); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (Long.numberOfLeadingZeros(l1[i]) + Integer.numberOfTrailingZeros(i1[i])); },
        (n, k) -> { for (int i = 0; i < n; i++) b1[i] = (byte) (Integer.bitCount(b2[i] & 255) + Integer.bitCount(b1[i])); },
        (n, k) -> { for (int i = 0; i < n; i++) { l1[i] = (long) d1[i] + (long) f1[i]; d2[i] = l2[i]; f2[i] = l2[i]; } },
        (n, k) -> { for (int i = 0; i < n; i++) { i1[i] = (int) d1[i]; b1[i] = (byte) f1[i]; } },
        (n, k) -> { for (int i = 0; i < n; i++) d1[i] = Math.fma(Math.floor(d1[i]), Math.rint(d2[i]), Math.ceil(f1[i])); },
        // Totals
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r += Math.abs((b1[i] & 255) - (b2[i] & 255)); see(r); },
        (n, k) -> { long r = k; for (int i = 0; i < n; i++) if (b2[i] > k) r -= b1[i]; else r += 3; see(r); },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r += s1[i] * s2[i] - s1[i]; see(r); },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r += Long.bitCount(l1[i] & l2[i]); see(r); },
        (n, k) -> { byte r = (byte) k; for (int i = 0; i < n; i++) r += b1[i]; see(r); },
        (n, k) -> { int r = 999, s = -1; for (int i = 0; i < n; i++) { r = Math.min(r, s1[i]); s &= b1[i] | 64; } see(r + 7L * s); },
        (n, k) -> { int r = 999; for (int i = 0; i < n; i++) if (b2[i] == k) r = Math.min(r, b1[i]); see(r); },
        (n, k) -> { int r = 0; for (int i = 0; i < n; i++) r ^= b1[i] & 255; see(r); },
        (n, k) -> { double r = -0.0; for (int i = 0; i < n; i++) r = Math.max(r, k < 4 ? d1[i] : tame[i]); see(r); },
        (n, k) -> { float r = 0; for (int i = 0; i < n; i++) r = Math.min(r, few[i] * (k - 2) * 0f); see(r); },
        (n, k) -> { for (int i = 0; i < n; i++) total += c1[i]; see(total); },
        (n, k) -> { int[] a = either(k); for (int i = 0; i < n; i++) i1[5] += a[i]; },
        (n, k) -> { int r = k; for (int i = 0; i < n; i++) r = r * 131 + b1[i]; see(r); },
        (n, k) -> { long r = k; for (int i = n; i > 0; i--) r = (r << 5) - r + i1[i] + 3; see(r); },
        (n, k) -> { for (int i = 1; i < n; i++) l1[i] += l1[i - 1]; },
        (n, k) -> { int a = 1, b = k; for (int i = 0; i < n; i++) { a += b1[i] & 255; b += a; } see(a + 7L * b); },
        (n, k) -> { int low = k, r = 0; for (int i = 0; i < n; i++) { low = Math.min(low, s1[i]); r = Math.max(r, s1[i] - low); } see(r); },
        (n, k) -> { int r = 0; for (int i = 0; i < n; i++) { r += b1[i] & 15; if (r > 500 * k) { see(i); break; } } see(r); },
        (n, k) -> { float last = k; for (int i = 0; i < n; i++) { float x = f1[i]; f1[i] = x - last; last = x; } see(last); },
        (n, k) -> { int at = k; for (int i = 0; i < n; i++) if (i2[i] > k) i1[at++] = i2[i]; see(at); },
        (n, k) -> { int at = 0; for (int i = 0; i < n; i++) if (b1[i] > k) b1[at++] = b1[i]; see(at); },
        (n, k) -> { int at = 50 * k; for (int i = 0; i < n; i++) if (tame[i] < 0.8) d1[at++] = i; see(at); },
        // Choices
        (n, k) -> { int at = k; for (int i = 0; i < n; i++) if (few[i] < few[at]) at = i; see(at); },
        (n, k) -> { int at = k; for (int i = 0; i < n; i++) if (few[i] >= few[at]) at = i; see(at); },
        (n, k) -> { int at = k; for (int i = n; i > 0; i--) if (Math.abs(d1[i]) > Math.abs(d1[at])) at = i; see(at); },
        (n, k) -> { float r = f2[k]; for (int i = 0; i < n; i++) if (f1[i] > r) r = f1[i]; see(r); },
        (n, k) -> { double r = 1; for (int i = 0; i < n; i++) { double x = few[i] * 0.0 * b1[i]; if (x <= r) r = x; } see(r); },
        (n, k) -> { long r = k; int at = -1; for (int i = 0; i < n; i++) if (b1[i] > 0 && l1[i] < r) { r = l1[i]; at = i2[i]; } see(r + at); },
        (n, k) -> { int at = -1; for (int i = 0; i < n; i++) if (b1[i] == k) at = 2 * i; see(at); },
        // Strings and buffers
        (n, k) -> { int r = 0; for (int i = 0; i < n; i++) { char c = narrow.charAt(i); if (c >= '0' && c <= '9') r++; } see(r); },
        (n, k) -> { String s = k % 2 == 0 ? narrow : wide; for (int i = 0; i < n; i++) c1[i] = (char) (s.charAt(i) + k); },
        (n, k) -> { int r = 0; heap.position(k).limit(n + k); while (heap.hasRemaining()) r += heap.get(); see(r + heap.position()); },
        (n, k) -> { for (int i = k; i < n; i += 4) heap.putInt(i, heap.getInt(i) + i); },
        (n, k) -> { for (int i = 0; i < n / 2; i++) { direct.putShort(2 * i + k, s1[i]); s2[i] += direct.getShort(2 * i + 8); } },
        // Nests
        (n, k) -> { for (int j = 0; j < n; j++) { double r = 0; for (int m = 0; m < ROWS + 3; m++) r += tame[m] * tame[j + m]; d1[j] = r; } },
        (n, k) -> { for (int j = 0; j < n; j++) { double r = k; for (int m = 0; m <= k; m++) r += tame[m] * rows[m][j]; d1[j] = r; } },
        (n, k) -> { double[] to = k == 7 ? rows[2] : d1; for (int j = 0; j < n; j++) for (int m = 0; m < k; m++) to[j] += tame[m] * rows[m][j]; },
        (n, k) -> { for (int j = 0; j < n; j++) for (int m = 0; m <= k; m++) if (tame[j + m] < 0.5) i1[j] = m; },
        (n, k) -> { for (int j = 0; j < n / 9; j++) { float r = 0; for (int m = 0; m < k; m++) r += f2[m * (n / 9) + j] * m; f1[j] = r; } },
        // The inner loop reads what its own last run left
        (n, k) -> { int last = k; for (int j = 0; j < n; j++) { int h = 1, t = 0; for (int m = 0; m < 20; m++) { h = h * h + i2[j + m]; t += h ^ last; } i1[j] = t; last = h; } },
        (n, k) -> { int all = k; for (int j = 0; j < n; j++) { int h = 1, t = 0; for (int m = 0; m < 20; m++) { h = h * h + i2[j + m]; t += h ^ all; } i1[j] = t; all += h; } },
        // An int that wraps on its way into a long
        (n, k) -> { int from = Integer.MAX_VALUE - 30 * k; for (int i = 0; i < n; i++) l1[i] = (long) (from + i) - i; },
        (n, k) -> { int x = Integer.MAX_VALUE - 30 * k; long y = x; for (int i = 0; i < n; i++, x++, y++) i1[i] += x - y == 0 ? 1 : 2; },
        (n, k) -> { int from = Integer.MAX_VALUE - 30 * k; for (int j = 0; j < n; j++) { long x = from + j, h = 1; for (int m = 0; m < 20; m++, x += 3) h = h * h + x; l1[j] = h; } },
        // A hash and a total that feed each other
        (n, k) -> { int h = k, t = 1; for (int i = 0; i < n; i++) { t += h; h = 31 * h + t + i2[i]; } see(h); see(t); },
        (n, k) -> { int t = 1, h = k; for (int i = 0; i < n; i++) { t += h; h = 31 * h + t + i2[i]; } see(h); see(t); },
    };

    static final double[] ODD = {Double.NaN, 0.0, -0.0, 1, -1e30, 3e9, Double.POSITIVE_INFINITY, Double.MIN_VALUE};
    static final long[] EDGES = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 0x8000, 0x80, -1, 0};
    static final int[] LENGTHS = {0, 1, 7, 15, 16, 17, 20, 31, 32, 33, 47, 63, 64, 65, 100, 128, 129, 257, 513, 600, 630};

    /** Fresh copies lie at other addresses, so that the rounds are aligned differently. */
    record Inputs(byte[] b, short[] s, char[] c, int[] i, int[] few, long[] l, float[] f, double[] d, double[] tame) {
        static Inputs of(Random random) {
            var all = new Inputs(new byte[SIZE], new short[SIZE], new char[SIZE], new int[SIZE], new int[SIZE],
                new long[SIZE], new float[SIZE], new double[SIZE], random.doubles(SIZE).toArray());
            for (int at = 0; at < SIZE; at++) {
                long whole = random.nextInt(5) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextLong();
                all.b[at] = (byte) (all.s[at] = (short) (all.i[at] = (int) (all.l[at] = whole)));
                all.c[at] = (char) (whole >> 20);
                all.few[at] = random.nextInt(40);
                double real = random.nextInt(6) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextDouble() * 200 - 100;
                all.f[at] = (float) (all.d[at] = real);
            }
            return all;
        }

        void install(Inputs second) {
            b1 = b.clone(); s1 = s.clone(); c1 = c.clone(); i1 = i.clone(); l1 = l.clone(); f1 = f.clone(); d1 = d.clone();
            b2 = second.b; s2 = second.s.clone(); i2 = second.i.clone(); l2 = second.l; f2 = second.f.clone();
            d2 = second.d.clone();
            LoopLanes.few = few.clone();
            LoopLanes.tame = tame;
            for (int row = 0; row < ROWS; row++) rows[row] = Arrays.copyOfRange(second.tame, row * 9, SIZE);
            narrow = new String(b, java.nio.charset.StandardCharsets.ISO_8859_1);
            wide = new String(c);
            heap = ByteBuffer.wrap(b1);
        }
    }

    static void attempt(Kernel kernel, int n, int k) {
        try {
            kernel.run(n, k);
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            see(e.getClass().getName().hashCode());
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Inputs[] inputs = {Inputs.of(random), Inputs.of(random), Inputs.of(random)};
        for (int number = 0; number < KERNELS.length; number++) {
            result = 0;
            // The second time, the code has learnt what the first run of all the lengths broke.
            for (int pass = 0; pass < 2; pass++) {
                for (int call = 0; call < 260; call++) {
                    if (call % 20 == 0) inputs[call % 3].install(inputs[(call + 1) % 3]);
                    attempt(KERNELS[number], 200, call % 6);
                }
                for (int at = 0; at < LENGTHS.length; at++) {
                    inputs[at % 3].install(inputs[(at + 1 + pass) % 3]);
                    attempt(KERNELS[number], LENGTHS[at], (at + 4 * pass) % 9);
                    see(Arrays.deepHashCode(new Object[] {b1, s1, s2, c1, i1, i2, few, l1, f1, f2, d1, d2, rows[2]}));
                }
            }
            System.out.println(number + " " + result + " " + direct.hashCode());
        }
    }
}
