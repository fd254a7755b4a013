// The states, traces and messages of threads at the edges of waiting and of their lives.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class ThreadCorners {
    interface Action { void run() throws Exception; }

    static void show(Action action) {
        try {
            action.run();
            System.out.println("returned " + Thread.interrupted());
        } catch (Exception thrown) {
            System.out.println(thrown + " " + Thread.interrupted());
        }
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread self = Thread.currentThread();
        show(() -> Thread.sleep(-1));
        show(() -> { synchronized (lock) { lock.wait(-1); } });
        show(() -> lock.wait(1));
        show(() -> { self.interrupt(); Thread.sleep(0); });
        show(() -> { self.interrupt(); synchronized (lock) { lock.wait(); } });
        show(() -> { self.interrupt(); LockSupport.park(); });
        show(() -> LockSupport.parkUntil(0));
        show(() -> LockSupport.parkUntil(Long.MIN_VALUE));
        show(() -> { LockSupport.unpark(self); LockSupport.parkUntil(Long.MAX_VALUE); });

        Thread waiter = new Thread(() -> show(() -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } }), "waiter");
        System.out.println(waiter.getStackTrace().length + " " + Thread.getAllStackTraces().containsKey(waiter));
        waiter.start();
        await(waiter, Thread.State.TIMED_WAITING);
        System.out.println(Arrays.stream(waiter.getStackTrace()).map(StackTraceElement::getMethodName).filter(name -> !name.equals("run")).toList());
        System.out.println(Thread.getAllStackTraces().get(waiter)[0].isNativeMethod());
        synchronized (lock) {
            lock.notify();
            System.out.println(waiter.getState());
        }
        waiter.join();
        System.out.println(waiter.getState() + " " + waiter.getStackTrace().length + " " + waiter.getThreadGroup());
        show(waiter::start);
        show(() -> { waiter.interrupt(); LockSupport.unpark(waiter); });
    }
}
