// Every float and double opcode on edge values, including each comparison with NaN and signed zeros.
import java.util.Arrays;

public class FloatArithmetic {
    static final double NAN = Double.NaN, INFINITY = Double.POSITIVE_INFINITY;
    static final double[] EDGES = {0.0, -0.0, 1, -1.5, 0.1, 3, 16777217, -1e30, Float.MIN_VALUE, Float.MAX_VALUE,
        Double.MIN_VALUE, Double.MAX_VALUE, INFINITY, -INFINITY, NAN};

    static void doubles(double... values) {
        StringBuilder line = new StringBuilder();
        for (double value : values) line.append(Long.toHexString(Double.doubleToLongBits(value))).append(' ');
        System.out.println(line);
    }

    static void flags(boolean... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void main(String[] args) {
        for (double a : EDGES) {
            float x = (float) a;
            for (double b : EDGES) {
                float y = (float) b;
                doubles(a + b, a - b, a * b, a / b, a % b, a * b + a, x + y, x - y, x * y, x / y, x % y, x * y + x);
                flags(a < b, a <= b, a == b, a != b, a >= b, a > b, !(a < b), !(a <= b), !(a >= b), !(a > b));
                flags(x < y, x <= y, x == y, x != y, x >= y, x > y, !(x < y), !(x <= y), !(x >= y), !(x > y));
            }
            doubles(-a, a + 0.0, a - 0.0, 0.0 - a, a * 0.0, a * 1.0, a * 2.0, a / 2.0, a / 3.0, a / 0.0, 1.0 / a, a - a, a / a, a % 2.0, 7.5 % a);
            doubles(-x, x + 0f, x - 0f, 0f - x, x * 0f, x * 1f, x * 2f, x / 2f, x / 3f, x / 0f, 1f / x, x - x, x / x, x % 2f, 7.5f % x);
            flags(a == a, a < 1.0, 1.0 < a, a >= 0.0, 0.0 >= a, a != NAN, x == x, x > 1f, 1f > x, !(x <= 0f), x == a);
        }
    }
}
