// Loops that divide by a number which they do not change, at the edges of `int`, and remainders of floats.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: divide sometimes remainders
import java.util.Random;

public class InvariantDivisors {
    static long divide(int[] numbers, int divisor) {
        long hash = 0;
        for (int number : numbers) hash = (hash * 31 + number / divisor) * 31 + number % divisor + (number & 0xffff) % divisor;
        return hash;
    }

    static long sometimes(int[] numbers, int divisor, int limit) {
        long hash = 0;
        for (int number : numbers) if (number < limit) hash = hash * 31 + number % divisor;
        return hash;
    }

    static long remainders(double[] numbers, double divisor) {
        long hash = 0;
        for (double number : numbers) {
            hash = (hash * 31 + Double.doubleToLongBits(number % divisor)) * 31 + Float.floatToIntBits((float) number % (float) divisor);
        }
        return hash;
    }

    public static void main(String[] args) {
        int most = Integer.MAX_VALUE, least = Integer.MIN_VALUE;
        int[] edges = {1, -1, 2, -2, 3, 7, -7, 641, 65536, 65537, most / 2, most / 2 + 1, most - 1, most, least, least + 1};
        Random random = new Random(1);
        int[] numbers = random.ints(200).toArray();
        System.arraycopy(edges, 0, numbers, 1, edges.length);
        numbers[0] = 0;
        long hash = 0;
        for (int i = 0; i < 3000; i++) {
            int divisor = i % 2 == 0 ? edges[i / 2 % edges.length] : random.nextInt() >> i % 31 | 1;
            numbers[30] = most / divisor * divisor;
            numbers[31] = numbers[30] - 1;
            hash = hash * 31 + divide(numbers, divisor) + sometimes(numbers, divisor, 1 << 30);
        }
        System.out.println(hash + " " + sometimes(numbers, 0, least));
        for (int i = 0; i < 600; i++) {
            try {
                hash += divide(numbers, i % 3) + sometimes(numbers, i % 5, i % 2 == 0 ? least : most);
            } catch (ArithmeticException e) {
                hash = hash * 31 + e.getMessage().length() + e.getStackTrace()[0].getLineNumber();
            }
        }
        System.out.println(hash);

        double[] floats = {0, -0.0, 0.1, 0.3, -0.7, 1, 3, 360, -720, 0x1p23, 0x1p24 + 2, 0x1p52, 0x1p53 + 2, 1e300, 1e-40,
            Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0, 0, 0};
        for (int i = 0; i < 20_000; i++) {
            double divisor = floats[i % floats.length];
            floats[20] = Math.nextDown(divisor * i);
            floats[21] = Math.nextDown((float) divisor * i);
            floats[22] = Math.scalb(random.nextDouble(), i % 60);
            hash = hash * 31 + remainders(floats, divisor);
        }
        System.out.println(hash);
    }
}
