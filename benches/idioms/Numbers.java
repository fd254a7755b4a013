// Arithmetic, and small algorithms on arrays.
import java.security.*;
import java.util.*;
import java.util.zip.*;

public class Numbers {
    static class divConst implements Idiom.Body {
        int[] k = Idiom.ints(3000, 1 << 30);

        public long run() {
            long s = 0;
            for (int x : k)
                for (; x != 0; x /= 10) s += x % 10;
            return s;
        }
    }

    static class modMulConst implements Idiom.Body {
        static final long M = 1_000_000_007L;

        public long run() {
            long s = 1;
            for (int i = 1; i < 20000; i++) s = s * i % M;
            return s;
        }
    }

    static class gcd implements Idiom.Body {
        int[] k = Idiom.ints(1001, 1 << 30);

        static long g(long a, long b) {
            return b == 0 ? a : g(b, a % b);
        }

        public long run() {
            long s = 0;
            for (int i = 0; i < 1000; i++) s += g(k[i], k[i + 1]);
            return s;
        }
    }
    static class
    unsigned implements Idiom.Body {
        long[] k = Idiom.longs(5001);
        public long run() {
            long s = 0;
            for (int i = 0; i < 5000; i++)
                s += Long.remainderUnsigned(k[i], k[i + 1] >>> 20) + Integer.divideUnsigned((int) k[i], i + 1)
                        + Long.compareUnsigned(k[i], k[i + 1]);
            return s;
        }
    }

    static class mul128 implements Idiom.Body {
        long[] k = Idiom.longs(10000);

        public long run() {
            long s = 1;
            for (long x : k) {
                long a = x ^ s, b = x + 0x9e3779b97f4a7c15L;
                s = Math.unsignedMultiplyHigh(a, b) ^ a * b;
            }
            return s;
        }
    }

    static class compressBits implements Idiom.Body {
        long[] k = Idiom.longs(5001);

        public long run() {
            long s = 0;
            for (int i = 0; i < 5000; i++) s += Long.compress(k[i], k[i + 1]) ^ Long.expand(k[i + 1], k[i]);
            return s;
        }
    }

    static class random implements Idiom.Body {
        public long run() {
            Random r = new Random(1);
            SplittableRandom q = new SplittableRandom(1);
            double s = 0;
            for (int i = 0; i < 4000; i++) s += r.nextInt(100) + q.nextDouble() + q.nextInt(1000);
            return (long) s;
        }
    }

    static class fmaHorner implements Idiom.Body {
        double[] d = Idiom.doubles(4000, 1), o = new double[4000];

        public long run() {
            for (int i = 0; i < d.length; i++) {
                double x = d[i];
                o[i] = Math.fma(Math.fma(Math.fma(x, 2, 3), x, 4), x, 5);
            }
            return (long) (o[77] * 1e6);
        }
    }

    static class castDouble implements Idiom.Body {
        double[] d = Idiom.doubles(10000, 255);
        int[] h = new int[256];

        public long run() {
            Arrays.fill(h, 0);
            for (double x : d) h[(int) x]++;
            return h[9];
        }
    }

    static class minMaxDouble implements Idiom.Body {
        double[] d = Idiom.doubles(10000, 1e4);

        public long run() {
            double lo = 1e9, hi = 0, s = 0;
            for (double x : d) {
                lo = Math.min(lo, x);
                hi = Math.max(hi, x);
                s += Math.signum(x - 50) + (x > 5000 ? 1.5 : x);
            }
            return (long) (lo + hi + s);
        }
    }

    static class pow implements Idiom.Body {
        double[] d = Idiom.doubles(3000, 5);

        public long run() {
            double s = 0;
            for (double x : d) s += Math.pow(x, 1.7) + Math.pow(x, 2);
            return (long) s;
        }
    }

    static class powSquare implements Idiom.Body {
        double[] d = Idiom.doubles(5001, 5);

        public long run() {
            double s = 0;
            for (int i = 0; i < 5000; i++) s += Math.sqrt(Math.pow(d[i], 2) + Math.pow(d[i + 1], 2));
            return (long) s;
        }
    }

    static class tanhCbrt implements Idiom.Body {
        double[] d = Idiom.doubles(2000, 3);

        public long run() {
            double s = 0;
            for (double x : d) s += Math.tanh(x) + Math.cbrt(x) + Math.hypot(x, 2);
            return (long) s;
        }
    }

    static class fmod implements Idiom.Body {
        double[] d = Idiom.doubles(5000, 5000);

        public long run() {
            double s = 0;
            for (double x : d) s += x % 360.0;
            return (long) s;
        }
    }

    static class matMul implements Idiom.Body {
        int n = 64;
        double[][] a = new double[n][], b = new double[n][];
        {
            for (int i = 0; i < n; i++) {
                a[i] = Idiom.doubles(n, i);
                b[i] = Idiom.doubles(n, 2);
            }
        }

        public long run() {
            double[][] c = new double[n][n];
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
            return (long) c[9][9];
        }
    }

    static class life implements Idiom.Body {
        int n = 64;
        boolean[][] g = new boolean[n][n];
        {
            int[] k = Idiom.ints(n * n, 3);
            for (int i = 0; i < n * n; i++) g[i / n][i % n] = k[i] == 0;
        }

        public long run() {
            long s = 0;
            for (int y = 0; y < n; y++)
                for (int x = 0; x < n; x++) {
                    int c = 0;
                    for (int dy = -1; dy <= 1; dy++)
                        for (int dx = -1; dx <= 1; dx++)
                            if ((dx != 0 || dy != 0) && g[(y + dy + n) % n][(x + dx + n) % n]) c++;
                    if (c == 3 || c == 2 && g[y][x]) s++;
                }
            return s;
        }
    }

    static class binarySearch implements Idiom.Body {
        int[] a = Idiom.ints(4096, 100000), k = Idiom.ints(3000, 100000);
        {
            Arrays.sort(a);
        }

        public long run() {
            long s = 0;
            for (int x : k) s += Arrays.binarySearch(a, x);
            return s;
        }
    }

    static class insertionSort implements Idiom.Body {
        int[] s = Idiom.ints(500, 100000);

        public long run() {
            int[] a = s.clone();
            for (int i = 1; i < a.length; i++) {
                int x = a[i], j = i - 1;
                while (j >= 0 && a[j] > x) {
                    a[j + 1] = a[j];
                    j--;
                }
                a[j + 1] = x;
            }
            return a[77];
        }
    }

    static class adler32 implements Idiom.Body {
        byte[] b = Idiom.bytes(65536);

        public long run() {
            Adler32 c = new Adler32();
            c.update(b);
            return c.getValue();
        }
    }

    static class sha3 implements Idiom.Body {
        byte[] b = Idiom.bytes(16384);

        public long run() throws Exception {
            return MessageDigest.getInstance("SHA3-256").digest(b)[3];
        }
    }
}
