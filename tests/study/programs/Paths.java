// Methods whose paths meet in many ways.
public class Paths {
    static int gcd(int a, int b) {
        while (b != 0) {
            int t = b;
            b = a % b;
            a = t;
        }
        return a;
    }

    static long choose(int n, long limit) {
        long total = 1;
        for (int i = 0; i < n; i++) {
            total = 3 * total + (i % 2 == 0 ? i : -i) + i++;
            if (total > limit) continue;
            for (int j = i; j > 0; j /= 2) total ^= j;
        }
        return total;
    }

    static synchronized int recover(int[] values) {
        int sum = 0;
        for (int i = 0; i <= values.length; i++) {
            try {
                switch (values[i]++) {
                    case 1 -> sum += values[i] = sum + 7;
                    case 2 -> Math.abs(sum);
                    default -> sum = 100 / (values[i] - 1);
                }
            } catch (RuntimeException e) {
                sum -= i;
            }
        }
        return sum;
    }

    static String deep(String text, int depth) {
        if (depth == 0) return text;
        depth--;
        return deep(text, depth);
    }

    public static void main(String[] args) throws InterruptedException {
        gcd(1071, 462);
        choose(12, 200);
        recover(new int[] {1, 0, 2, 5, 1});
        Thread other = new Thread(() -> deep("a   b", 40), "other");
        other.start();
        other.join();
    }
}
