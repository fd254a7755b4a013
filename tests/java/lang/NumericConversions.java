// Conversions saturate, send NaN to zero, and round only once.
public class NumericConversions {
    public static void main(String[] args) {
        double[] reals = {0.0, -0.0, 0.99, -0.99, 2.5, -200.7, 70000.5, 2147483647.5, 2147483648.0, -2147483648.9, -2147483649.0,
            4294967296.0, 0x1p63, -0x1p63, 0x1.fffffffffffffp62, 1e39, 1e-46, 0x1.000001p0, 0x1.0000010000001p0, 1 / 0.0, -1 / 0.0, Double.NaN};
        for (double d : reals) {
            float f = (float) d;
            System.out.println((int) d + " " + (long) d + " " + (short) d + " " + (byte) d + " " + (int) (char) d + " " + (int) (long) d);
            System.out.println((int) f + " " + (long) f + " " + Float.floatToIntBits(f) + " " + Double.doubleToLongBits(f));
        }
        long[] integers = {0, -1, 16777217, 16777219, Integer.MAX_VALUE, Integer.MIN_VALUE, (1L << 53) + 1, (1L << 60) + (1L << 36) + 1,
            Long.MAX_VALUE, Long.MIN_VALUE};
        for (long l : integers) {
            int i = (int) l;
            System.out.println(Float.toHexString(l) + " " + Double.toHexString(l) + " " + Float.toHexString((float) (double) l));
            System.out.println(Float.toHexString(i) + " " + Double.toHexString(i) + " " + (int) (float) i + " " + (long) (double) l);
        }
        System.out.println(Float.floatToRawIntBits(Float.intBitsToFloat(0x7fc12345)));
        System.out.println(Double.doubleToRawLongBits(Double.longBitsToDouble(0xfff8000000abcdefL)));
    }
}
