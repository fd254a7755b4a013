// Monitors exclude under contention, nest deeply, and coexist with hashing and collection.
import java.util.concurrent.CountDownLatch;

public class Monitors {
    static long shared;
    long own;

    static synchronized void bumpShared() { shared++; }
    synchronized void bumpOwn() { own++; }

    static boolean nest(Object lock, int depth) throws InterruptedException {
        synchronized (lock) {
            if (depth == 0) lock.wait(1);
            return (depth == 0 || nest(lock, depth - 1)) && Thread.holdsLock(lock);
        }
    }

    public static void main(String[] args) throws Exception {
        Monitors[] targets = new Monitors[500];
        for (int i = 0; i < targets.length; i++) targets[i] = new Monitors();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 25_000; i++) {
                    Monitors target = targets[i / 50];
                    bumpShared();
                    synchronized (target) {
                        long seen = target.own;
                        if (i % 5000 == 0) Thread.yield();
                        target.own = seen + 1;
                        target.bumpOwn();
                    }
                    if (i % 70 == 0) target.hashCode();
                    if (i == 12_345) System.gc();
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        int exact = 0;
        for (Monitors target : targets) if (target.own == 400) exact++;
        Object lock = new Object();
        System.out.println(shared + " " + exact + " " + nest(lock, 1100) + " " + Thread.holdsLock(lock));

        Object held = new Object();
        int[] hash = new int[1];
        CountDownLatch hashed = new CountDownLatch(1);
        synchronized (held) {
            new Thread(() -> {
                hash[0] = held.hashCode();
                System.out.println(Thread.holdsLock(held));
                hashed.countDown();
            }).start();
            hashed.await();
            System.out.println(Thread.holdsLock(held) + " " + (hash[0] == held.hashCode()));
        }
        System.out.println(Thread.holdsLock(held) + " " + (hash[0] == held.hashCode()));
    }
}
