// Each way of blocking shows its thread state, and answers an interrupt that comes before or during it.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Interrupts {
    interface Action { void run() throws Exception; }

    static final Object LOCK = new Object();

    static void check(String name, Thread.State state, Action action) throws Exception {
        for (boolean early : new boolean[] {true, false}) {
            Thread thread = new Thread(() -> {
                if (early) Thread.currentThread().interrupt();
                try {
                    action.run();
                    System.out.println(name + " returned " + Thread.interrupted());
                } catch (Exception e) {
                    System.out.println(name + " " + e + " " + Thread.interrupted() + " " + Thread.holdsLock(LOCK));
                }
            });
            thread.start();
            if (!early) {
                while (thread.getState() != state) Thread.sleep(1);
                thread.interrupt();
            }
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        check("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        check("wait", Thread.State.WAITING, () -> { synchronized (LOCK) { LOCK.wait(); } });
        check("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (LOCK) { LOCK.wait(Long.MAX_VALUE); } });
        check("join", Thread.State.WAITING, main::join);
        check("park", Thread.State.WAITING, () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); });
        check("poll", Thread.State.TIMED_WAITING, () -> new ArrayBlockingQueue<>(1).poll(1, TimeUnit.DAYS));

        Thread blocked = new Thread(() -> { synchronized (LOCK) { System.out.println("entered " + Thread.currentThread().isInterrupted()); } });
        synchronized (LOCK) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            blocked.interrupt();
            System.gc();
            System.out.println(blocked.getState() + " " + blocked.getStackTrace()[0].getMethodName());
        }
        blocked.join();

        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkNanos(1000);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        LockSupport.parkUntil(1);
        LockSupport.unpark(blocked);
        System.out.println(blocked.getState() + " " + blocked.isInterrupted());
    }
}
