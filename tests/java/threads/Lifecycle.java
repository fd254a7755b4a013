// Thread attributes, uncaught handlers and thread locals; the VM outlives main, ignores daemons and runs hooks.
import java.util.concurrent.locks.LockSupport;

public class Lifecycle {
    static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    static final ThreadLocal<String> OWN = ThreadLocal.withInitial(() -> "initial");

    static void describe(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        System.out.println(thread.getName() + " " + thread.getState() + " " + thread.isAlive() + " " + thread.isDaemon() + " "
            + thread.getPriority() + " " + (group == null ? null : group.getName() + " in " + group.getParent().getName()));
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        describe(main);
        System.out.println((main.getContextClassLoader() == ClassLoader.getSystemClassLoader()) + " " + Thread.getAllStackTraces().containsKey(main));
        INHERITED.set("inherited");
        OWN.set("main's");
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println("default " + thread.getName() + " " + e));
        Thread worker = new Thread(new ThreadGroup("workers"), () -> {
            Thread.currentThread().setName("renamed");
            describe(Thread.currentThread());
            throw new IllegalStateException(INHERITED.get() + " " + OWN.get());
        });
        worker.setPriority(7);
        describe(worker);
        worker.start();
        worker.join();
        describe(worker);
        try {
            worker.start();
        } catch (IllegalThreadStateException e) {
            System.out.println("cannot restart " + worker.getStackTrace().length);
        }
        Thread handled = new Thread(() -> { throw new Error("own"); });
        handled.setUncaughtExceptionHandler((thread, e) -> System.out.println("own " + thread.getName() + " " + e));
        handled.start();
        handled.join();

        Thread daemon = new Thread(() -> { while (true) LockSupport.park(); });
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + daemon.isAlive())));
        new Thread(() -> {
            while (main.isAlive()) LockSupport.parkNanos(1_000_000);
            System.out.println("after main");
        }).start();
    }
}
