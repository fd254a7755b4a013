/** Loops from textbooks, and checks and calls of each kind. The tests name some of its lines. */
public class Loops {
    static int gcd(int a, int b) {
        while (b != 0) {
            int t = b;
            b = a % b;
            a = t;
        }
        return a;
    }

    static long fibonacci(int n) {
        long a = 0;
        long b = 1;
        for (int i = 0; i < n; i++) {
            long next = a + b;
            a = b;
            b = next;
        }
        return a;
    }

    static int recursive(int n) {
        return n < 2 ? n : recursive(n - 1) + recursive(n - 2);
    }

    static int sum(int[] a) {
        int total = 0;
        int i = 0;
        while (i < a.length) {
            total += a[i];
            i++;
        }
        return total;
    }

    static int largest(int[] a, int n) {
        int best = 0;
        for (int i = 1; i < n; i++) {
            if (a[i] > a[best]) {
                best = i;
            }
        }
        return best;
    }

    static double horner(double[] coefficients, double x) {
        double value = 0;
        for (double coefficient : coefficients) {
            value = value * x + coefficient;
        }
        return value;
    }

    static int constants() {
        int six = 6;
        int seven = six + 1;
        return six < seven ? six * seven : 0;
    }

    static int checks(int[] a, int k, Object o) {
        int[] table = new int[64];
        table[k & 63] = a[k] / 3;
        String text = o instanceof String ? (String) o : "none";
        return a[k] + table[k & 31] + Math.max(k, text.hashCode()) + o.hashCode() + Integer.valueOf(k);
    }

    public static void main(String[] args) {
        int[] numbers = new int[100];
        double[] reals = {1.5, -2, 0.25, 8};
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = i * 37 % 101;
        }
        long hash = recursive(args.length > 0 ? Integer.parseInt(args[0]) : 8);
        for (int round = 0; round < 40; round++) {
            hash = 31 * hash + gcd(1071 + round, 462) + fibonacci(round + 5) + sum(numbers) + constants();
            hash = 31 * hash + largest(numbers, 60 + round) + (long) horner(reals, round) + checks(numbers, round, "a");
        }
        System.out.println(hash);
    }
}
