// Compiled floating point is never reordered or fused, and its comparisons and conversions handle NaN.
// flags: -Xbatch
// compiled: sums scalars
public class FloatSemantics {
    static long bits(double value) { return Double.doubleToLongBits(value); }

    static long sums(float[] singles, double[] doubles) {
        float sum = 0, product = 1;
        double dot = 0, repeated = 0, least = Double.MAX_VALUE, plainLeast = Double.MAX_VALUE;
        for (int i = 0; i < singles.length; i++) sum += singles[i];
        for (int i = 0; i < singles.length; i++) product *= 1 + singles[i] * 1e-9f;
        for (int i = 0; i < doubles.length; i++) dot += doubles[i] * singles[i];
        for (int i = 0; i < doubles.length; i++) repeated += 0.1;
        for (double value : doubles) least = Math.min(least, value);
        for (double value : doubles) if (value < plainLeast) plainLeast = value;
        return bits(sum) + 3 * bits(product) + 5 * bits(dot) + 7 * bits(repeated) + 11 * bits(least) + 13 * bits(plainLeast);
    }

    static long scalars(double a, double b) {
        float x = (float) a, y = (float) b;
        long hash = (a < b ? 1 : 0) | (!(a >= b) ? 2 : 0) | (a > b ? 4 : 0) | (!(a <= b) ? 8 : 0) | (a == b ? 16 : 0) | (a != a ? 32 : 0)
            | (x <= y ? 64 : 0) | (!(x > y) ? 128 : 0) | (x != y ? 256 : 0) | (0f < x ? 512 : 0);
        if (!(a < b) && !(a > b) && !(a == b)) hash = ~hash;
        for (double value : new double[] {a < b ? a : b, a >= b ? a : b, a < 0 ? -a : a, a == 0 ? 0 : a, a + 0.0, 0.0 - a, a * 0.0, a - a,
                a / 10, a + 1e17 - 1e17, a * b - 0.01, x * y + x, a % b, (int) a, (long) a, (int) x, (long) x, (char) x}) {
            hash = hash * 31 + bits(value);
        }
        return hash;
    }

    public static void main(String[] args) {
        float[] singles = new float[1003];
        double[] doubles = new double[1003];
        for (int i = 0; i < singles.length; i++) {
            singles[i] = i % 5 == 0 ? 1e8f / (i - 500.5f) : 0.3f * i;
            doubles[i] = 1.0 / (i + 1);
        }
        long warm = 0;
        for (int i = 0; i < 40; i++) warm += sums(singles, doubles);
        for (int i = 0; i < 12_000; i++) warm += scalars(i % 7 - 3.5, i % 5 + 0.25);
        System.out.println(warm);
        double[] edges = {0.0, -0.0, 0.1, -3, 3e9, -1e19, Double.MIN_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN};
        for (double a : edges) {
            doubles[501] = a;
            System.out.println(sums(singles, doubles));
            for (double b : edges) System.out.println(scalars(a, b));
        }
    }
}
