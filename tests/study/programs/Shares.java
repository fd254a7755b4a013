import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.zip.Deflater;

/** Programs whose split of time or memory follows from how they are built. The argument names one. */
public class Shares {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static volatile long sink;
    static volatile Object kept;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "leaves" -> leavesOnTwoThreads();
            case "phases" -> phases();
            case "garbage" -> garbage();
            case "waits" -> waits();
            case "allocations" -> allocations();
            case "shapes" -> shapes();
            case "calls" -> spend(500, Shares::calls);
            case "brief" -> briefThreads();
            case "deep" -> deep(5000);
            default -> end(args[0]);
        }
    }

    /** Runs a step until the thread has used this much more processor time. */
    static void spend(int milliseconds, Runnable step) {
        long end = THREADS.getCurrentThreadCpuTime() + milliseconds * 1_000_000L;
        while (THREADS.getCurrentThreadCpuTime() < end) step.run();
    }

    /** A virtual thread, where the JDK has them. */
    static Thread lightThread(Runnable task) throws Exception {
        if (Runtime.version().feature() < 21) return new Thread(task);
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return ((ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder))
                .newThread(task);
    }

    static void join(Thread... threads) throws Exception {
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    // Each round waits for the one before. The loops are too short to poll, and their methods small enough to inline.
    static long nineTenths(long x) {
        for (int i = 0; i < 900; i++) x = (x ^ x >>> 7) * 0x2545F4914F6CDD1DL;
        return x;
    }

    static long oneTenth(long x) {
        for (int i = 0; i < 100; i++) x = (x ^ x >>> 7) * 0x2545F4914F6CDD1DL;
        return x;
    }

    static void leaves() {
        long x = sink | 1;
        for (int i = 0; i < 200; i++) {
            x = nineTenths(x);
            x = oneTenth(x);
        }
        sink = x;
    }

    static void leavesOnTwoThreads() throws Exception {
        int[] rounds = {0};
        spend(500, () -> {
            leaves();
            rounds[0]++;
        });
        join(lightThread(() -> {
            for (int i = 0; i < rounds[0]; i++) {
                leaves();
                Thread.yield();
            }
        }));
    }

    static void sines() {
        double sum = 0;
        for (int i = 0; i < 5000; i++) sum += Math.sin(i);
        sink = (long) sum;
    }

    static void deflate(Deflater deflater, byte[] bytes, byte[] packed) {
        deflater.reset();
        deflater.setInput(bytes);
        deflater.finish();
        deflater.deflate(packed);
    }

    static void phases() throws Exception {
        byte[] bytes = new byte[1 << 16], packed = new byte[1 << 17];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (i * i / 97);
        Deflater deflater = new Deflater();
        join(
                new Thread(() -> spend(900, Shares::leaves), "a thread with a long name"),
                new Thread(() -> spend(600, Shares::sines), "sines"),
                new Thread(() -> spend(300, () -> deflate(deflater, bytes, packed)), "deflate"));
    }

    /** As much time in threads that may end before the kernel's next tick as in one long one. */
    static void briefThreads() throws Exception {
        for (int i = 0; i < 240; i++) {
            int milliseconds = 1 + i % 4;
            join(new Thread(() -> spend(milliseconds, Thread::onSpinWait), "brief"));
        }
        join(new Thread(() -> spend(600, Thread::onSpinWait), "long"));
    }

    static void garbage() {
        kept = new Object[50_000][1];
        spend(300, System::gc);
    }

    static void nap(int milliseconds) {
        try {
            Thread.sleep(milliseconds);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Three threads are there for the same time: one sleeps, one is parked and one computes. */
    static void waits() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        Thread parked = lightThread(() -> await(done));
        Thread busy = new Thread(() -> {
            while (done.getCount() > 0) leaves();
        });
        parked.start();
        busy.start();
        nap(2000);
        done.countDown();
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    record Pair(long left, long right) {}

    static void smallObjects() {
        for (int i = 0; i < 40; i++) kept = new Pair(i, i);
    }

    static void smallArrays() {
        for (int i = 0; i < 5; i++) kept = new int[28];
    }

    static void largeArray() {
        kept = new byte[448_000];
    }

    /** 960, 640 and on average 448 bytes a round. Their sum divides the size of any buffer. */
    static void allocations() {
        for (int round = 1; round <= 20_000; round++) {
            smallObjects();
            smallArrays();
            if (round % 1000 == 0) largeArray();
        }
    }

    interface Shape {
        long area();
    }

    record Square(long side) implements Shape {
        public long area() {
            return side * side;
        }
    }

    record Strip(long length) implements Shape {
        public long area() {
            return length;
        }
    }

    static long measure(Shape shape, boolean isScaled) {
        long area = shape.area();
        if (isScaled) area *= fibonacci(3);
        kept = new Pair(area, area); // </script><b>
        return area + fibonacci(8);
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static class Counter {
        int step() {
            return 1;
        }
    }

    static class FastCounter extends Counter {
        @Override
        int step() {
            return 2;
        }
    }

    static int count(Counter counter) {
        return counter.step();
    }

    static void shapes() throws Exception {
        for (int i = 0; i < 100_000; i++) sink = count(new Counter());
        kept = new FastCounter();
        kept = new Strip(0);
        for (int i = 0; i < 300_000; i++) sink = measure(i < 200_000 ? new Square(i) : new Strip(i), i > 100_000);
        join(new Thread(() -> spend(200, Shares::leaves), "other"));
    }

    static long innerCall(long x) {
        return x + 1;
    }

    static long outerCall(long x) {
        return innerCall(x) ^ innerCall(x + 1);
    }

    static void calls() {
        long x = 0;
        for (int i = 0; i < 100_000; i++) x += outerCall(i);
        sink = x;
    }

    static void deep(int depth) {
        if (depth > 0) deep(depth - 1);
        else spend(200, Shares::leaves);
    }

    static void end(String how) throws Exception {
        spend(200, Shares::leaves);
        switch (how) {
            case "exit" -> System.exit(7);
            case "halt" -> Runtime.getRuntime().halt(8);
            case "throw" -> throw new IllegalStateException("unplanned");
            default -> {
                System.out.println("ready");
                while (true) leaves();
            }
        }
    }
}
