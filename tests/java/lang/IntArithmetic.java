// Every int opcode on edge values, with variables and constants as either operand.
public class IntArithmetic {
    static final int MIN = Integer.MIN_VALUE, MAX = Integer.MAX_VALUE;
    static final int[] EDGES = {0, 1, -1, 2, -7, 31, 32, 33, 128, -129, 32768, 65535, 0x12345678, MAX, MIN, MIN + 1};

    static void show(String label, int... values) {
        System.out.println(label + java.util.Arrays.toString(values));
    }

    static int branches(int a, int b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0);
    }

    public static void main(String[] args) {
        for (int a : EDGES) {
            for (int b : EDGES) {
                show(a + " " + b, a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, branches(a, b));
                if (b != 0) show("divide", a / b, a % b);
            }
            show("unary", -a, ~a, (byte) a, (char) a, (short) a, a - a, a ^ a, -(-a), a + 1 > a ? 1 : 0);
            show("right", a + 0, a + MAX, a - 1, a - MIN, a * 0, a * -1, a * 8, a * 31, a * MIN, a & 255, a & -1, a | 70000, a ^ -2);
            show("left", 5 + a, 0 - a, MIN - a, 9 * a, 15 & a, -16 | a, MAX ^ a, 1 << a, MIN >> a, -1 >>> a);
            show("shift", a << 0, a << 31, a << 32, a << -1, a >> 33, a >>> 0, a >>> 32, a << 24 >> 24, a << 20 << 20, a << 3L);
            show("by", a / 1, a / -1, a / 2, a / -8, a / 7, a / MIN, a % 1, a % -1, a % 4, a % -3, a % MIN, a * 2 / 2);
            if (a != 0) show("into", 100 / a, MIN / a, 0 / a, -100 % a, MIN % a);
            show("zero", a < 0 ? 1 : 0, a <= 0 ? 1 : 0, a == 0 ? 1 : 0, a != 0 ? 1 : 0, a >= 0 ? 1 : 0, a > 0 ? 1 : 0);
            show("mirror", 32 < a ? 1 : 0, 32 <= a ? 1 : 0, 32 == a ? 1 : 0, 32 >= a ? 1 : 0, 32 > a ? 1 : 0, a > 32 ? 1 : 0);
            byte small = (byte) a;
            char letter = (char) a;
            short medium = (short) a;
            show("compound", small += 200, small >>>= 1, letter -= 3, letter *= 1.5, medium >>>= 4, medium /= -1, ++small, letter--);
        }
    }
}
