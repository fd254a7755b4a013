// Bit operations and Math's exact functions give the same results when cold and when hot.
// flags: -Xbatch
// compiled: integers exact floats fused
public class NumberIntrinsics {
    static long hash;

    static void mix(long... values) { for (long value : values) hash = hash * 31 + value; }
    static void reals(double... values) { for (double value : values) hash = hash * 31 + Double.doubleToLongBits(value); }

    static void integers(long a, long b) {
        int x = (int) a, y = (int) b;
        mix(Integer.bitCount(x), Integer.numberOfLeadingZeros(x), Integer.numberOfTrailingZeros(x), Integer.reverse(x), Integer.reverseBytes(x),
            Integer.rotateLeft(x, y), Integer.highestOneBit(x), Integer.compareUnsigned(x, y), Integer.divideUnsigned(x, y | 1),
            Integer.remainderUnsigned(x, y | 1), Short.reverseBytes((short) x), Character.reverseBytes((char) x), Math.min(x, y), Math.max(x, y),
            Math.abs(x), Math.floorMod(x, y | 1), Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a), Long.reverse(a),
            Long.reverseBytes(a), Long.rotateRight(a, y), Long.compareUnsigned(a, b), Long.divideUnsigned(a, b | 1), Long.signum(a),
            Math.min(a, b), Math.max(a, b), Math.abs(a), Math.multiplyHigh(a, b), Math.floorDiv(a, b | 1));
    }

    static void exact(long a, long b, int kind) {
        int x = (int) a, y = (int) b;
        try {
            mix(switch (kind) {
                case 0 -> Math.addExact(x, y); case 1 -> Math.subtractExact(x, y); case 2 -> Math.multiplyExact(x, y); case 3 -> Math.negateExact(x);
                case 4 -> Math.addExact(a, b); case 5 -> Math.subtractExact(a, b); case 6 -> Math.multiplyExact(a, b); default -> Math.incrementExact(a);
            });
        } catch (ArithmeticException e) {
            mix(-kind, 77);
        }
    }

    static void floats(double a, double b) {
        float x = (float) a, y = (float) b;
        reals(Math.min(a, b), Math.max(a, b), Math.min(x, y), Math.max(x, y), Math.abs(a), Math.abs(x), Math.floor(a), Math.ceil(a), Math.rint(a),
            Math.sqrt(a), (float) Math.sqrt(x), Math.signum(a), Math.signum(x), Math.copySign(2.0, a == a ? a : 1), Math.pow(a, 2), Math.pow(a, 0));
        mix(Math.round(a), Math.round(x), Float.floatToIntBits(x / y), Double.isInfinite(a) ? 1 : 0, Float.isFinite(x) ? 1 : 0, Double.compare(a, b));
    }

    static void fused(double a, double b) { reals(Math.fma(a, b, -a * b), Math.fma((float) a, (float) b, -0f)); }

    static void edges() {
        long[] integers = {0, 1, -1, 46341, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
        for (long a : integers) {
            hash = 0;
            for (long b : integers) { integers(a, b); for (int kind = 0; kind < 8; kind++) exact(a, b, kind); }
            System.out.println(a + " " + hash);
        }
        double[] reals = {0.0, -0.0, 0.5, -0.5, 2.5, -1.5, 0.49999999999999994, 0.49999997f, 8388609, 0x1p52 + 1, -1e19, 1 / 0.0, -1 / 0.0, Double.NaN};
        for (double a : reals) {
            hash = 0;
            for (double b : reals) { floats(a, b); fused(a, b); }
            System.out.println(a + " " + hash + " " + Math.pow(1, a) + " " + Math.pow(a, 1 / 0.0));
        }
    }

    public static void main(String[] args) {
        edges();
        long exponential = Double.doubleToLongBits(Math.exp(0.7) + Math.sin(0.7) + Math.log(0.7) + Math.pow(0.7, 0.3)), changes = 0;
        for (int i = 0; i < 6000; i++) {
            integers(i * 0x9e3779b97f4a7c15L, i - 3000);
            exact(i, -i, i & 7);
            floats(i / 4.0 - 700, 100.1 - i);
            if (Double.doubleToLongBits(Math.exp(0.7) + Math.sin(0.7) + Math.log(0.7) + Math.pow(0.7, 0.3)) != exponential) changes++;
            mix(Math.round(1e6 * (Math.cos(i) + Math.tan(i / 6e3) + Math.log10(i + 1))));
        }
        System.out.println(hash + " " + changes);
        edges();
    }
}
