// jdk: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class VirtualThreadCorners {
    static void interruptedSleep() throws Exception {
        Thread.ofVirtual().start(() -> {
            Thread.currentThread().interrupt();
            try {
                Thread.sleep(1000);
            } catch (InterruptedException e) {
                System.out.println(e);
            }
        }).join();
    }

    static void endsWhileItsMonitorIsHeld() throws Exception {
        Thread thread = Thread.ofVirtual().unstarted(() -> {});
        synchronized (thread) {
            thread.start();
            while (thread.isAlive()) Thread.sleep(1);
            System.out.println(thread.getState());
        }
    }

    static void dump() throws Exception {
        Path file = Path.of("threads.json").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.JSON);
        System.out.println(Files.readString(file).contains("VirtualThreadCorners.dump"));
    }

    /** Each thread wakes the next and then waits for it without pausing, so another carrier must come for it. */
    static void wokenBehindBusyThread() throws Exception {
        for (int round = 0; round < 200; round++) {
            CountDownLatch gate = new CountDownLatch(1);
            AtomicInteger passed = new AtomicInteger();
            Thread woken = Thread.ofVirtual().start(() -> {
                try {
                    gate.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                passed.incrementAndGet();
            });
            while (woken.getState() != Thread.State.WAITING) Thread.yield();
            Thread.ofVirtual().start(() -> {
                gate.countDown();
                while (passed.get() == 0) Thread.onSpinWait();
            }).join();
        }
        System.out.println("all woken");
    }

    public static void main(String[] args) throws Exception {
        interruptedSleep();
        endsWhileItsMonitorIsHeld();
        dump();
        wokenBehindBusyThread();
    }
}
