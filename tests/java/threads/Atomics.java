// Atomic updates and locks lose nothing under contention, and volatile accesses are sequentially consistent.
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Atomics {
    static final AtomicIntegerFieldUpdater<Atomics> UPDATER = AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "updated");
    static final int ROUNDS = 20_000;

    static class Pair { volatile int left, right; int leftSaw, rightSaw; }

    volatile int updated;
    long guarded;

    public static void main(String[] args) throws Exception {
        Atomics subject = new Atomics();
        var ints = new AtomicInteger();
        var longs = new AtomicLongArray(3);
        var boxes = new AtomicReference<>(0L);
        var adder = new LongAdder();
        var map = new ConcurrentHashMap<Integer, Integer>();
        Lock lock = new ReentrantLock();
        Pair[] pairs = new Pair[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) pairs[i] = new Pair();
        CyclicBarrier barrier = new CyclicBarrier(3);
        Thread[] threads = new Thread[3];
        for (int t = 0; t < 3; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                try {
                    barrier.await();
                } catch (InterruptedException | BrokenBarrierException e) {
                    throw new AssertionError(e);
                }
                if (id == 0) for (Pair pair : pairs) { pair.left = 1; pair.leftSaw = pair.right; }
                if (id == 1) for (Pair pair : pairs) { pair.right = 1; pair.rightSaw = pair.left; }
                for (int i = 0; i < 4000; i++) {
                    ints.incrementAndGet();
                    longs.addAndGet(i % 3, 1L << 31);
                    boxes.updateAndGet(value -> value + 1);
                    adder.add(i);
                    UPDATER.addAndGet(subject, 2);
                    map.merge(i % 300, 1, Integer::sum);
                    lock.lock();
                    subject.guarded++;
                    lock.unlock();
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        int reordered = 0;
        for (Pair pair : pairs) if (pair.leftSaw + pair.rightSaw == 0) reordered++;
        System.out.println(ints + " " + longs + " " + boxes + " " + adder + " " + subject.updated + " " + subject.guarded + " " + map.hashCode() + " " + reordered);
    }
}
