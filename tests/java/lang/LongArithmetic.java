// Every long opcode on edge values, with variables and constants as either operand.
public class LongArithmetic {
    static final long MIN = Long.MIN_VALUE, MAX = Long.MAX_VALUE;
    static final long[] EDGES = {0, 1, -1, -7, 32, 63, 64, 65, 0x7fffffffL, 0x80000000L, -0x80000000L, 0xffffffffL, 1L << 32,
        0x123456789abcdef0L, MAX, MIN};

    static void show(String label, long... values) {
        System.out.println(label + java.util.Arrays.toString(values));
    }

    static int branches(long a, long b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0);
    }

    public static void main(String[] args) {
        for (long a : EDGES) {
            for (long b : EDGES) {
                show(a + " " + b, a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, branches(a, b));
                if (b != 0) show("divide", a / b, a % b);
            }
            int low = (int) a;
            show("convert", -a, ~a, low, (byte) a, (char) a, low & 0xffffffffL, (long) (low + low), (long) low * low, low >>> 1);
            show("right", a + 1, a + 0x80000000L, a - -0x80000000L, a - MIN, a * -1, a * 10, a * (1L << 40), a & 0xffffffffL,
                a & -256, a | 0x80000000L, a ^ MAX);
            show("left", 1 + a, 0 - a, MIN - a, 3 * a, 0xffL & a, 1L << a, MIN >> a, -1L >>> a);
            show("shift", a << 32, a << 63, a << 64, a << -1, a >> 65, a >>> 32, a >>> 64, a << 32 >> 32, a << 40 << 40);
            show("by", a / 1, a / -1, a / 4, a / 10, a / (1L << 32), a / MIN, a % -1, a % 8, a % 1000000007, a % MIN);
            if (a != 0) show("into", 100 / a, MIN / a, -100 % a, MIN % a);
            show("compare", a < 0 ? 1 : 0, a == 0 ? 1 : 0, a >= 0x80000000L ? 1 : 0, 64 < a ? 1 : 0, 64 >= a ? 1 : 0, a > -1 ? 1 : 0);
        }
    }
}
