// Threads that reach a class during its initialisation wait for it, even from code that the initialiser made hot.
import java.util.*;

public class InitializationRace {
    static final List<Thread> THREADS = new ArrayList<>();
    static final List<String> SEEN = Collections.synchronizedList(new ArrayList<>());

    static int read() { return Slow.value; }
    static void useSlow() { SEEN.add("read " + read()); }

    static void useFailing() {
        try {
            new Failing();
        } catch (LinkageError e) {
            SEEN.add(e.getClass().getSimpleName());
        }
    }

    static void race(boolean failing) {
        for (int i = 0; i < 3; i++) {
            Thread thread = new Thread(failing ? InitializationRace::useFailing : InitializationRace::useSlow);
            THREADS.add(thread);
            thread.start();
        }
        java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
        System.gc();
    }

    static class Slow {
        static int value;
        static {
            for (int i = 0; i < 30_000; i++) value = read() + 1;
            race(false);
            value = 42;
        }
    }

    static class Failing {
        static {
            race(true);
            if (THREADS.size() > 0) throw new IllegalStateException();
        }
    }

    public static void main(String[] args) throws Exception {
        useSlow();
        useFailing();
        for (Thread thread : THREADS) thread.join();
        Collections.sort(SEEN);
        System.out.println(SEEN);
    }
}
