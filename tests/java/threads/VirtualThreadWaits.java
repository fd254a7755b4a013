// Far more virtual threads than processors wait in every way at once, and keep their objects, locks and stacks.
// jdk: 21
// compare: stderr
// flags: -Djdk.virtualThreadScheduler.parallelism=64
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreadWaits {
    interface Work { void run(int index) throws Exception; }

    static List<Thread> start(int count, Work work) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    work.run(index);
                } catch (Exception e) {
                    System.out.println(e);
                }
            }));
        }
        return threads;
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    static void await(List<Thread> threads, Thread.State state) throws InterruptedException {
        for (Thread thread : threads) while (thread.getState() != state) Thread.sleep(1);
    }

    static class Slow {
        static final int VALUE;
        static {
            LockSupport.parkNanos(20_000_000);
            VALUE = 7;
        }
    }

    static int total, turn;
    static volatile Object garbage;

    static int recurse(int depth) {
        if (depth == 500) Thread.yield();
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        AtomicLong sum = new AtomicLong();
        CountDownLatch gate = new CountDownLatch(1);
        List<Thread> parked = start(2000, index -> {
            int[] own = {index};
            gate.await();
            sum.addAndGet(own[0]);
        });
        await(parked, Thread.State.WAITING);
        for (int i = 0; i < 400; i++) garbage = new byte[60_000];
        System.out.println(Arrays.stream(parked.get(9).getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("await")));
        gate.countDown();
        join(parked);
        System.out.println("parked through collections " + sum);

        Object lock = new Object();
        List<Thread> blocked;
        synchronized (lock) {
            blocked = start(40, index -> {
                synchronized (lock) {
                    int before = total;
                    Thread.sleep(1);
                    total = before + (Thread.holdsLock(lock) ? index : -1);
                }
            });
            await(blocked, Thread.State.BLOCKED);
        }
        join(blocked);
        System.out.println("slept in a lock " + total);

        join(start(40, index -> {
            synchronized (lock) {
                while (turn != 39 - index) lock.wait();
                turn++;
                lock.notifyAll();
            }
        }));
        System.out.println("took turns " + turn);

        sum.set(0);
        join(start(40, index -> sum.addAndGet(Slow.VALUE)));
        System.out.println("waited for an initialiser " + sum);

        AtomicInteger arrived = new AtomicInteger();
        join(start(12, index -> {
            arrived.incrementAndGet();
            while (arrived.get() < 12) Thread.onSpinWait();
        }));
        join(start(500, index -> {
            arrived.incrementAndGet();
            while (arrived.get() < 512) Thread.yield();
        }));
        System.out.println("spun " + arrived);

        sum.set(0);
        join(start(8, index -> {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                sum.addAndGet(StackWalker.getInstance().walk(frames -> frames.limit(2).peek(frame -> Thread.yield()).toList().size()));
            }
        }));
        System.out.println("overflowed and walked " + sum);

        sum.set(0);
        List<Thread> early = start(200, index -> {
            try {
                Thread.sleep(1_000_000);
            } catch (InterruptedException e) {
                sum.incrementAndGet();
            }
        });
        early.forEach(Thread::interrupt);
        join(early);
        System.out.println("interrupted " + sum);

        Set<Integer> hashes = ConcurrentHashMap.newKeySet();
        for (int i = 0; i < 100; i++) join(start(1, index -> hashes.add(new Object().hashCode())));
        System.out.println("hashes differ " + (hashes.size() > 95));
    }
}
