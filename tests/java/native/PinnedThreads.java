// jdk: 21
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A virtual thread stays on its carrier while there is native code on its stack, however it waits. */
public class PinnedThreads {
    static native boolean staysOnItsThread(Runnable action);
    static native boolean isVirtual(Object thread);
    static native int useStack(int kilobytes);

    static void waitInEveryWay() {
        try {
            Thread.yield();
            Thread.sleep(1);
            LockSupport.parkNanos(100_000);
            Object own = new Object();
            synchronized (own) {
                own.wait(1);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("PinnedThreads");
        AtomicInteger stayed = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            threads.add(Thread.startVirtualThread(() -> {
                for (int round = 0; round < 5; round++) {
                    Runnable nested = () -> stayed.addAndGet(staysOnItsThread(PinnedThreads::waitInEveryWay) ? 1 : 0);
                    stayed.addAndGet(staysOnItsThread(nested) ? useStack(256) : 0);
                    waitInEveryWay();
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println(stayed + " " + isVirtual(threads.get(0)) + " " + isVirtual(Thread.currentThread()));
        System.out.println(isVirtual(null) + " " + isVirtual("text"));

        Thread parked = Thread.startVirtualThread(() -> staysOnItsThread(() -> {
            while (stayed.get() != 0) LockSupport.park();
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println("woken, and the stack has an end");
            }
        }));
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();
        stayed.set(0);
        LockSupport.unpark(parked);
        parked.join();
    }
}
