import java.util.concurrent.atomic.AtomicInteger;

/** Threads that native code starts, attaches and detaches. */
public class ThreadsFromC {
    static final Object LOCK = new Object();
    static final AtomicInteger COUNT = new AtomicInteger();
    static Thread last;

    static native void onOwnThread(Runnable action, String name, ThreadGroup group, boolean isDaemon, Object lock);
    static native void onManyThreads(Runnable action);
    static native String askVm();

    static void introduce() {
        Thread self = last = Thread.currentThread();
        System.out.println(self.getName() + " " + self.getThreadGroup().getName() + " " + self.isDaemon() + " "
                + self.getPriority() + " " + self.getState() + " " + Thread.holdsLock(LOCK) + " " + askVm());
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("ThreadsFromC");
        System.out.println(askVm());
        onOwnThread(ThreadsFromC::introduce, null, null, false, null);
        onOwnThread(ThreadsFromC::introduce, "wörker", new ThreadGroup("own"), true, LOCK);
        last.join();
        synchronized (LOCK) {
            System.out.println(last.getState());
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e));
        onOwnThread(() -> recurse(0), "deep", null, false, null);
        onManyThreads(() -> {
            if (COUNT.addAndGet(new int[500].clone().length) % 500_000 == 0) System.gc();
        });
        System.out.println(COUNT);
    }
}
