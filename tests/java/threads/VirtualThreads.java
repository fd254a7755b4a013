// Virtual threads run, block, lock, take interrupts and keep their own thread locals.
// jdk: 21
import java.util.*;
import java.util.concurrent.*;

public class VirtualThreads {
    static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
    static int total;

    public static void main(String[] args) throws Exception {
        Thread sleeper = Thread.ofVirtual().name("sleeper").start(() -> {
            Thread self = Thread.currentThread();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                System.out.println(self.getName() + " " + self.isVirtual() + " " + self.isDaemon() + " " + self.getThreadGroup().getName());
            }
        });
        while (sleeper.getState() != Thread.State.WAITING) Thread.sleep(1);
        sleeper.interrupt();
        sleeper.join();
        List<Future<Integer>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 100; i++) {
                int id = i;
                results.add(executor.submit(() -> {
                    LOCAL.set(id);
                    Thread.sleep(1);
                    Thread.yield();
                    synchronized (LOCAL) { total += id; }
                    return LOCAL.get();
                }));
            }
        }
        System.out.println(total + " " + results.stream().map(Future::resultNow).toList().hashCode() + " " + sleeper.getState());
    }
}
