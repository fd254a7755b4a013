// Four threads fight over one monitor, one ReentrantLock and one ConcurrentHashMap. Args: rounds
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

public class ContendedLocks {
    static final ReentrantLock LOCK = new ReentrantLock();
    static final ConcurrentHashMap<Integer, Long> COUNTS = new ConcurrentHashMap<>();
    static long underMonitor, underLock;

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < rounds; i++) {
                    synchronized (ContendedLocks.class) { underMonitor += i; }
                    LOCK.lock();
                    try { underLock++; } finally { LOCK.unlock(); }
                    COUNTS.merge(i & 63, 1L, Long::sum);
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(underMonitor + " " + underLock + " " + COUNTS.get(0));
    }
}
