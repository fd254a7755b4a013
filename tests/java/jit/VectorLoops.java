// Element-wise loops and reductions of every type, with odd lengths, offsets and overlapping operands.
// flags: -Xbatch
// compiled: bytes average shorts chars ints down longs floats doubles fill convert reduce
import java.util.Arrays;

public class VectorLoops {
    static final int SIZE = 80;

    static void bytes(byte[] out, byte[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] = (byte) (in[i] * 3 + (in[i + 1] >>> 2)); }
    static void average(byte[] out, byte[] in, int at, int n) { for (int i = 0; i < n; i++) out[i] = (byte) (((in[i + at] & 255) + (out[i] & 255) + 1) >> 1); }
    static void shorts(short[] out, short[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] += (in[i] >> 3) - (in[i] << 17); }
    static void chars(char[] out, char[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] = (char) ((in[i] >> 1) ^ ~i); }
    static void ints(int[] out, int[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] = in[i] * 0x9e3779b1 + (in[i] >>> n) + i; }
    static void down(int[] out, int[] in, int at, int n) { for (int i = n - 1; i >= 0; i--) out[i] += Math.max(Math.abs(in[i + at]), at); }
    static void longs(long[] out, long[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] -= in[i] * 0x100000001L ^ in[i] >> 35; }
    static void floats(float[] out, float[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] = Math.min(-in[i] / 3f, out[i]) + 0.1f; }
    static void doubles(double[] out, double[] in, int at, int n) { for (int i = 0; i < n; i++) out[i + at] += 0.3 * Math.sqrt(Math.abs(in[i])); }
    static void fill(boolean[] out, int at, int n) { for (int i = at; i < n; i++) out[i] = (n & 1) == 0; }
    static void convert(int[] out, float[] in, int n) { for (int i = 0; i < n; i++) out[i] ^= (int) (in[i] * 1e9f); }

    static long reduce(int[] ints, byte[] bytes, long[] longs, int n) {
        int sum = 5, most = Integer.MIN_VALUE, mask = -1, byteSum = 0, hash = 1, count = 0;
        long wide = 0, mixed = 0;
        for (int i = 0; i < n; i++) sum += ints[i] * ints[i + 1];
        for (int i = 0; i < n; i++) { most = Math.max(most, ints[i]); mask &= ints[i] | 0xffff; }
        for (int i = 0; i < n; i++) byteSum += bytes[i];
        for (int i = 0; i < n; i++) hash = 31 * hash + ints[i];
        for (int i = 0; i < n; i++) if (ints[i] < 0) count++;
        for (int i = 0; i < n; i++) wide += ints[i];
        for (int i = 0; i < n; i++) mixed ^= longs[i];
        return sum + 3L * most + 5L * mask + 7L * byteSum + 11L * hash + 13L * count + 17 * wide + mixed;
    }

    public static void main(String[] args) {
        byte[] b = new byte[SIZE]; short[] s = new short[SIZE]; char[] c = new char[SIZE]; int[] x = new int[SIZE];
        long[] j = new long[SIZE]; float[] f = new float[SIZE]; double[] d = new double[SIZE]; boolean[] z = new boolean[SIZE];
        for (int i = 0; i < SIZE; i++) {
            j[i] = (i + 1) * 0x9e3779b97f4a7c15L;
            d[i] = f[i] = b[i] = (byte) (s[i] = (short) (c[i] = (char) (x[i] = (int) (j[i] >> 20))));
        }
        long sum = 0;
        for (int round = 1; round <= 1400; round++) {
            int n = round % 61, at = round % 19;
            boolean overlap = round > 700 && round % 2 == 0;
            bytes(b, overlap ? b : b.clone(), at, n);
            average(b, overlap ? b : b.clone(), at, n);
            shorts(s, overlap ? s : s.clone(), at, n);
            chars(c, overlap ? c : c.clone(), at, n);
            ints(x, overlap ? x : x.clone(), at, n);
            down(x, overlap ? x : x.clone(), at, n);
            longs(j, overlap ? j : j.clone(), at, n);
            floats(f, overlap ? f : f.clone(), at, n);
            doubles(d, overlap ? d : d.clone(), at, n);
            fill(z, at, n);
            convert(x, f, n);
            sum = sum * 31 + reduce(x, b, j, n) + b[at + n] + b[at] + c[at + n / 2];
            if (round % 25 == 0) {
                System.out.println(sum + Arrays.toString(new int[] {Arrays.hashCode(b), Arrays.hashCode(s), Arrays.hashCode(c), Arrays.hashCode(x),
                    Arrays.hashCode(j), Arrays.hashCode(f), Arrays.hashCode(d), Arrays.hashCode(z)}));
            }
        }
    }
}
