// Intrinsics for methods that JDK 17 lacks.
// jdk: 25
// compiled: gather bound
import java.util.Random;

public class RecentIntrinsics {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static long gather(long bits, long mask) {
        return Long.compress(bits, mask) * 31 + Long.expand(bits, mask)
            + Integer.compress((int) bits, (int) mask) * 7L + Integer.expand((int) bits, (int) mask);
    }

    static int bound(int depth) {
        int before = DEPTH.orElse(-1);
        return depth == 0 ? before : before + 3 * ScopedValue.where(DEPTH, depth).call(() -> DEPTH.get() + bound(depth - 1)) + DEPTH.orElse(-2);
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        long hash = 0;
        for (int i = 0; i < 10_000; i++) hash = hash * 31 + gather(random.nextLong(), random.nextLong() >> (i & 63)) + bound(i & 3);
        // A result that a routine could mistake for declining.
        System.out.println(hash + " " + gather(Integer.MIN_VALUE - 1L, -1));
    }
}
