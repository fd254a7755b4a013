// Calls with more mixed arguments than any calling convention has registers, and results of every type.
public class ManyArguments {
    interface Wide {
        String take(int a, long b, float c, double d, Object e, byte f, char g, short h, boolean i, double j, long k, float l,
            String m, int n, double o, float p, long q, double r, float s, double t, int[] u, byte v, float w, long x);
    }

    static class Target implements Wide {
        public synchronized String take(int a, long b, float c, double d, Object e, byte f, char g, short h, boolean i, double j, long k,
                float l, String m, int n, double o, float p, long q, double r, float s, double t, int[] u, byte v, float w, long x) {
            if (a > 0) return take(a - 1, k, l, j, m, v, g, h, !i, o, q, p, e.toString(), n + a, r, s, x, t, w, d, u, f, c, b) + " " + b + e + w;
            System.gc();
            return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + (int) g + " " + h + " " + i + " " + j + " " + k + " " + l
                + " " + m + " " + n + " " + o + " " + p + " " + q + " " + r + " " + s + " " + t + " " + u[0] + " " + v + " " + w + " " + x;
        }
    }

    static byte toByte(int x) { return (byte) x; }
    static char toChar(int x) { return (char) x; }
    static short toShort(int x) { return (short) x; }
    static float toFloat(long x) { return x; }
    static double mix(double a, long b, float c) { return a - b * c; }

    public static void main(String[] args) {
        Wide direct = new Target();
        Wide forwarded = direct::take;
        for (int depth = 0; depth < 4; depth++) {
            System.out.println((depth % 2 == 0 ? direct : forwarded).take(depth, -1L << 40, 1.5f, 2.5, new StringBuilder("e"), toByte(200),
                toChar(-2), toShort(40000), true, mix(mix(1, 2, 3), 4, toFloat(5)), 11, 12f, "m" + depth, -14, 15, 16f, Long.MIN_VALUE, 18,
                19f, 20, new int[] {21}, (byte) 22, -0f, Long.MAX_VALUE));
        }
    }
}
