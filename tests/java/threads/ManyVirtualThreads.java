// Thousands of short virtual threads, none of which sees anything that an earlier one left behind.
// jdk: 21
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class ManyVirtualThreads {
    public static void main(String[] args) throws Exception {
        var local = new ThreadLocal<Integer>();
        var fresh = new AtomicInteger();
        Runnable task = () -> {
            if (local.get() == null && !Thread.interrupted() && Thread.currentThread().isAlive()) fresh.incrementAndGet();
            local.set(1);
            Thread.currentThread().interrupt();
        };
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 3000; i++) executor.execute(task);
        }
        Thread last = null;
        for (int i = 0; i < 100; i++) {
            (last = Thread.startVirtualThread(task)).join();
            if (i % 25 == 0) System.gc();
        }
        System.out.println(fresh + " " + last.getState() + " " + last.getStackTrace().length);
        System.out.println(Thread.getAllStackTraces().keySet().stream().anyMatch(Thread::isVirtual));
    }
}
