// flags: -Xbatch
// A program whose hot paths change after they have been compiled, in calls and in the middle of a loop.
// compiled: main step usual unusual
import java.util.function.IntUnaryOperator;

public class ChangingProfiles {
    static int usual(int x) { return x * 31 + (x >>> 7) + (x % 5 == 0 ? 1 : 2); }

    static int unusual(int x) {
        int sum = 0;
        for (int bit = 0; bit < 4; bit++) sum += x >> bit & 1;
        return sum + usual(x);
    }

    static int step(int x, boolean isLate, IntUnaryOperator late) {
        return isLate ? late.applyAsInt(unusual(x)) : usual(x);
    }

    public static void main(String[] args) {
        IntUnaryOperator[] operators = {x -> x + 1, x -> x ^ 5, x -> x * 3, x -> -x};
        int x = 1;
        for (int i = 0; i < 1_000_000; i++) {
            x = step(x, i == 3 || i > 400_000, operators[i > 700_000 ? i & 3 : 0]);
            if (i == 5 || i > 800_000) x += unusual(i);
            if (i % 250_000 == 0) System.out.println(x);
        }
        System.out.println(x);
    }
}
