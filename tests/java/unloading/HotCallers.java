// Threads keep calling plug-ins from hot code while those are replaced, unloaded, and their memory given to others.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

public class HotCallers {
    public static class Adding implements LongUnaryOperator {
        static final long[] STEP = {Long.parseLong(Adding.class.getClassLoader().getName())};

        public long applyAsLong(long value) { return value + STEP[0]; }
        @Override public int hashCode() { return (int) STEP[0]; }
    }

    public static class Scaling implements LongUnaryOperator {
        static final Long FACTOR = Long.valueOf(Scaling.class.getClassLoader().getName());
        Object padding = new Scaling[1];

        public long applyAsLong(long value) {
            if (value % 1000 == 999) {
                try {
                    throw new IllegalStateException();
                } catch (IllegalStateException e) {
                    return e.getStackTrace()[0].getMethodName().equals("applyAsLong") ? value * FACTOR : -1;
                }
            }
            return value * FACTOR;
        }

        @Override public int hashCode() { return FACTOR.intValue(); }
    }

    record Plugin(LongUnaryOperator operator, int number, AtomicLong calls) {
        long expected(long value) { return number % 3 == 0 ? value * number : value + number; }
    }

    static volatile Plugin current;
    static volatile boolean isOver;
    static final AtomicLong wrong = new AtomicLong();

    static Reference<?> replace(int number) throws Exception {
        String name = number % 3 == 0 ? "HotCallers$Scaling" : "HotCallers$Adding";
        byte[] bytes = ClassLoader.getSystemResourceAsStream(name + ".class").readAllBytes();
        Class<?> type = new ClassLoader(String.valueOf(number), null) {
            final Class<?> defined = defineClass(name, bytes, 0, bytes.length);
        }.defined;
        current = new Plugin((LongUnaryOperator) type.getConstructor().newInstance(), number, new AtomicLong());
        while (current.calls.get() < 4) Thread.sleep(1);
        return new WeakReference<>(type);
    }

    static void callOften() {
        Plugin plugin = current;
        if (plugin == null) return;
        for (long value = 0; value < 2000; value++) {
            boolean isRight = plugin.operator.applyAsLong(value) == plugin.expected(value);
            if (!isRight || Objects.hashCode(plugin.operator) != plugin.number) wrong.incrementAndGet();
        }
        plugin.calls.incrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            threads.add(new Thread(() -> {
                while (!isOver) {
                    callOften();
                    Thread.yield();
                    // Frames of another thread outlive their run.
                    threads.get(0).getStackTrace();
                }
            }));
        }
        threads.forEach(Thread::start);
        List<Reference<?>> classes = new ArrayList<>();
        for (int number = 1; number <= rounds; number++) {
            classes.add(replace(number));
            System.gc();
        }
        current = null;
        isOver = true;
        for (Thread thread : threads) thread.join();
        for (int i = 0; i < 3000 && !classes.isEmpty(); i++) {
            System.gc();
            Thread.sleep(i > 0 ? 10 : 0);
            classes.removeIf(reference -> reference.refersTo(null));
        }
        System.out.println(wrong + " wrong results, " + classes.size() + " classes left");
    }
}
