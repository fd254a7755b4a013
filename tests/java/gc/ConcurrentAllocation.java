// Threads allocate, trade and verify trees while collections stop them at arbitrary points.
// flags: -Xmx32m
import java.util.concurrent.atomic.*;

public class ConcurrentAllocation {
    record Tree(Tree left, Tree right, long[] payload) {
        static Tree of(int depth) {
            long[] payload = new long[60];
            payload[59] = depth;
            return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1), payload);
        }

        long sum() { return payload[59] + (left == null ? 0 : left.sum() + right.sum()); }
    }

    public static void main(String[] args) throws Exception {
        var slots = new AtomicReferenceArray<Tree>(32);
        for (int i = 0; i < slots.length(); i++) slots.set(i, Tree.of(6));
        AtomicLong total = new AtomicLong();
        Thread[] threads = new Thread[6];
        for (int t = 0; t < threads.length; t++) {
            int stride = 2 * t + 1;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 200; i++) {
                    total.addAndGet(slots.getAndSet(i * stride % 32, Tree.of(6)).sum());
                    if (i == 15 * stride) System.gc();
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }
}
