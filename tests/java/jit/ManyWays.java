// Switches and calls with several targets, whose compiled form follows a profile that then turns out wrong.
// flags: -Xbatch
// compiled: few dense sparse area
import java.util.function.IntUnaryOperator;

public class ManyWays {
    static int few(int key) {
        return switch (key) { case 0 -> 3; case 1, 4 -> 5; case 2 -> 7; case 3 -> 11; case 5 -> 13; default -> 17; };
    }

    static int dense(int key) {
        return switch (key) {
            case -2 -> 1; case -1 -> 2; case 0 -> 3; case 1 -> 4; case 2, 9 -> 5; case 3 -> 6; case 4 -> 7; case 5 -> 8;
            case 6 -> 9; case 8 -> 10; case 10 -> 11; case 11 -> 12; case 12 -> 13; default -> 14;
        };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1; case -1000 -> 2; case 0 -> 3; case 1 -> 4; case 2 -> 5; case 3 -> 6; case 7 -> 7;
            case 100 -> 8; case 1000 -> 9; case 1 << 20 -> 10; case Integer.MAX_VALUE -> 11; default -> 12;
        };
    }

    static final IntUnaryOperator[] SHAPES = {x -> x * x, x -> 3 * x, x -> x + 7, x -> x >> 1, x -> -x, x -> x ^ 9, x -> 1 / x};

    static int area(int kinds, int rounds) {
        int sum = 0;
        for (int i = 1; i <= rounds; i++) sum += SHAPES[i % kinds].applyAsInt(i);
        return sum;
    }

    public static void main(String[] args) {
        int[] edges = {Integer.MIN_VALUE, Integer.MIN_VALUE + 1, -1000, -3, 13, 100, 1000, 1 << 20, Integer.MAX_VALUE};
        for (int favourite : new int[] {3, 0, 12}) {
            long sum = 0;
            for (int i = 0; i < 30_000; i++) {
                int key = i % 3 != 0 ? favourite : i % 100 == 0 ? edges[i / 300 % edges.length] : i % 17 - 3;
                sum = sum * 31 + few(key) + 20 * dense(key) + 400 * sparse(key);
            }
            System.out.println(sum);
        }
        for (int kinds = 4; kinds <= SHAPES.length; kinds++) {
            long sum = 0;
            for (int i = 0; i < 3000; i++) sum += area(kinds, 100);
            System.out.println(sum);
        }
    }
}
