// So many virtual threads wait that most give up their stacks. Their frames, locks and objects must come back intact.
// jdk: 24
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

public class PackedVirtualThreads {
    static final int THREADS = 1500;
    static final AtomicLong SUM = new AtomicLong();
    static volatile Object garbage;

    /** Each frame holds a young object and numbers across the wait. */
    static long nested(int depth, Callable<?> wait) throws Exception {
        if (depth == 0) return wait.call() == null ? 0 : 1;
        long[] own = {depth};
        double half = depth / 2.0;
        return nested(depth - 1, wait) + own[0] + (long) (2 * half);
    }

    static Thread[] start(java.util.function.IntFunction<Callable<?>> waits) {
        var threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int depth = i % 100 == 0 ? 600 : i % 7;
            Callable<?> wait = waits.apply(i);
            threads[i] = Thread.startVirtualThread(() -> {
                try { SUM.addAndGet(nested(depth, wait)); } catch (Exception e) { SUM.incrementAndGet(); }
            });
        }
        return threads;
    }

    static void awaitAll(Thread[] threads, Thread.State state) {
        for (Thread thread : threads) while (thread.getState() != state) Thread.yield();
    }

    static void moveObjects() {
        for (int i = 0; i < 3000; i++) garbage = new byte[20_000];
        System.gc();
    }

    static void finish(String what, Thread[] threads) throws Exception {
        for (Thread thread : threads) thread.join();
        System.out.println(what + " " + SUM.getAndSet(0));
    }

    public static void main(String[] args) throws Exception {
        var latch = new CountDownLatch(1);
        Thread[] threads = start(i -> () -> { latch.await(); return null; });
        awaitAll(threads, Thread.State.WAITING);
        moveObjects();
        for (int i : new int[] {0, 3, 700, THREADS - 1}) {
            System.out.println(Arrays.stream(threads[i].getStackTrace()).filter(it -> it.getMethodName().equals("nested")).count());
        }
        latch.countDown();
        finish("latch", threads);

        // With a monitor each, whose object moves too.
        var locks = new Object[THREADS];
        threads = start(i -> { Object lock = locks[i] = new Object(); return () -> { synchronized (lock) { lock.wait(); } return null; }; });
        awaitAll(threads, Thread.State.WAITING);
        moveObjects();
        var states = new TreeSet<Thread.State>();
        for (int i = 0; i < THREADS; i++) {
            synchronized (locks[i]) { locks[i].notify(); states.add(threads[i].getState()); }
        }
        finish("notified " + states, threads);

        // Asking for the hash inflates a lock that a waiting thread holds.
        var never = new CountDownLatch(1);
        threads = start(i -> { Object lock = locks[i] = new Object(); return () -> { synchronized (lock) { never.await(); } return null; }; });
        awaitAll(threads, Thread.State.WAITING);
        for (Object lock : locks) lock.hashCode();
        moveObjects();
        for (Thread thread : threads) thread.interrupt();
        finish("interrupted", threads);

        var barrier = new CyclicBarrier(THREADS);
        finish("again and again", start(i -> () -> {
            for (int round = 0; round < 5; round++) { barrier.await(); Thread.yield(); }
            return barrier;
        }));
    }
}
