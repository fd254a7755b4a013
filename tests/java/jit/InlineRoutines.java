// What compiled code does inline in place of a call: short comparisons, rounding, exact products, shared divisions.
// flags: -Xbatch
// compiled: same isKeyword round product digits split
import java.util.Random;

public class InlineRoutines {
    static boolean same(String a, String b) { return a.equals(b); }

    static int isKeyword(String word) {
        return (word.equals("") ? 1 : 0) + (word.equals("aaaaaaaa") ? 2 : 0) + ("aaaaaaaaa".equals(word) ? 4 : 0)
            + (word.equals("aaaaaaaaaaaaaaaa") ? 8 : 0) + (word.equals("aaaaaaaaaaaaaaaaa") ? 16 : 0);
    }

    static long round(double value) { return Math.round(value) * 31 + Math.round((float) value); }

    static long product(long a, long b) {
        try {
            return Math.multiplyExact(a, b);
        } catch (ArithmeticException e) {
            return e.getMessage().length();
        }
    }

    static long digits(long number) {
        long sum = 0;
        for (; number != 0; number /= 10) sum = sum * 3 + number % 10;
        return sum;
    }

    static int split(int a, int b) { return a % b * 31 + a / b + a / 7 * (a % 7) + a % -8 + a / -8; }

    static long hash;

    static void see(long value) { hash = (hash ^ value) * 0x9e3779b97f4a7c15L + 1; }

    static void report(String name) {
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        for (int repeat = 0; repeat < 10; repeat++) {
            for (String letter : new String[] {"a", "\u0101"}) {
                for (int length = 0; length < 20; length++) {
                    String word = letter.repeat(length);
                    see(isKeyword(word));
                    see(same(word, new String(word.toCharArray())) ? 1 : 0);
                    see(same(word, word + "\0") ? 1 : 0);
                    for (int at = 0; at < length; at++) {
                        String other = new StringBuilder(word).replace(at, at + 1, "b").toString();
                        see(isKeyword(other) + (same(word, other) ? 32 : 0) + (same(other, word) ? 64 : 0));
                    }
                }
            }
        }
        report("equals");

        double[] edges = {0, 0.5, 1.5, 2.5, 0x1p23, 0x1p24, 0x1p31, 0x1p52, 0x1p53, 0x1p63, 8388607.5, 4503599627370495.5,
            1e-320, Double.NaN, Double.POSITIVE_INFINITY};
        for (int repeat = 0; repeat < 100; repeat++) {
            for (double edge : edges) {
                for (double value : new double[] {edge, Math.nextUp(edge), Math.nextDown(edge), Math.nextDown((float) edge)}) {
                    see(round(value));
                    see(round(-value));
                }
            }
        }
        report("round");

        Random random = new Random(5);
        long[] extremes = {0, 1, -1, 2, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 31, 1L << 32, -(1L << 32), 3037000500L};
        for (int i = 0; i < 5000; i++) see(product(random.nextInt(), random.nextInt()) + digits(random.nextLong()));
        for (long a : extremes) for (long b : extremes) see(product(a, b) + digits(a));
        report("product");

        for (int i = 0; i < 5000; i++) see(split(random.nextInt(), random.nextInt(2000) - 1000 | 1));
        for (int a : new int[] {Integer.MIN_VALUE, Integer.MAX_VALUE, 0}) for (int b : new int[] {-1, 1, a | 2}) see(split(a, b));
        report("split");
    }
}
