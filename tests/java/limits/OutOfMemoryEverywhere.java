// Memory runs out in natives, class initialisers, locks, other threads and the rebuilding of frames, and all goes on.
// flags: -Xmx12m -XX:+UseSerialGC
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

public class OutOfMemoryEverywhere {
    record Link(Link next, Object payload) {}

    record Point(long x, long y) {}

    static final Object LOCK = new Object();
    static Link hoard;
    static Object escaped;

    static class Greedy { static int value = fill(n -> new long[100]); }

    static int fill(IntFunction<Object> maker) {
        for (int n = 0; ; n++) {
            Object payload = maker.apply(n);
            synchronized (LOCK) { hoard = new Link(hoard, payload); }
        }
    }

    static void fillAlone() {
        for (Object[] own = null; ; ) own = new Object[] {own, new byte[1000]};
    }

    static Object caught(int n) {
        try {
            return new int[] {1}[n + 1];
        } catch (IndexOutOfBoundsException e) {
            return e;
        }
    }

    /** Compiled code allocates no point, until the branch is taken while there is no room for one. */
    static long rebuilt(Object lock, long n, boolean escapes) {
        Point point = new Point(n, -n);
        synchronized (lock) {
            synchronized (point) {
                if (escapes) escaped = new Link(null, point);
                return point.x + point.y;
            }
        }
    }

    static void rebuildWithoutRoom() {
        Object lock = new Object();
        long sum = 0;
        for (int n = 0; n < 100_000; n++) sum += rebuilt(lock, n, false);
        IntFunction<Object> nothing = n -> null;
        // Each later round also takes what the VM had set aside for the error before.
        for (int round = 0; round < 3; round++) {
            try {
                fill(nothing);
            } catch (OutOfMemoryError e) {
                escaped = null;
            }
        }
        try {
            sum += rebuilt(lock, 1, true);
        } catch (OutOfMemoryError e) {
            escaped = null;
        }
        hoard = null;
        System.out.println(sum + " " + Thread.holdsLock(lock));
    }

    public static void main(String[] args) throws Exception {
        Object[] model = new Object[200];
        String text = "x".repeat(300);
        IntFunction<?>[] makers = {
            n -> n + 1000, n -> new Point(n, n), n -> text + n, n -> (text + n).intern(), n -> model.clone(),
            n -> Arrays.copyOf(model, 500), n -> Array.newInstance(int.class, 8, 8), n -> (Runnable) () -> escaped = n,
            n -> new Throwable().getStackTrace(), OutOfMemoryEverywhere::caught, n -> Link.class.getInterfaces(),
        };
        for (IntFunction<?> maker : makers) {
            int errors = 0;
            for (int round = 0; round < 2; round++) {
                try {
                    fill(maker::apply);
                } catch (OutOfMemoryError e) {
                    hoard = null;
                    errors++;
                }
            }
            System.out.println(errors + " " + Thread.holdsLock(LOCK));
        }
        for (int round = 0; round < 3; round++) {
            try {
                System.out.println(Greedy.value);
            } catch (OutOfMemoryError | NoClassDefFoundError e) {
                hoard = null;
                System.out.println(e.getClass().getName());
            }
        }
        rebuildWithoutRoom();

        AtomicInteger errors = new AtomicInteger();
        Thread[] threads = new Thread[4];
        Object start = new Object();
        synchronized (start) {
            for (int index = 0; index < threads.length; index++) {
                threads[index] = new Thread(() -> {
                    synchronized (start) { errors.get(); }
                    for (int round = 0; round < 3; round++) {
                        try {
                            fillAlone();
                        } catch (OutOfMemoryError e) {
                            errors.incrementAndGet();
                        }
                    }
                });
                threads[index].start();
            }
        }
        for (Thread thread : threads) thread.join();
        System.out.println(errors);
    }
}
