// Many nodes, threads, classes and megabytes. Each case takes its size as an argument, to be measured at other sizes.
// flags: -Xmx256m
// args: nodes 1000000 threads 200 classes 500 megabytes 100
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;

public class Scale {
    record Node(Node next, int value) {}

    public static class Model0000000 implements IntUnaryOperator {
        public int applyAsInt(int x) { return x + getClass().getName().hashCode(); }
    }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long total;

    static long nodes(int count) {
        Node head = null;
        for (int i = 0; i < count; i++) head = new Node(head, i);
        System.gc();
        long sum = 0;
        for (; head != null; head = head.next) sum += head.value;
        return sum;
    }

    /** All are alive at once, and allocate and contend for one lock. */
    static long threads(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(new Thread(() -> {
                started.countDown();
                try {
                    started.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                for (int round = 0; round < 20; round++) {
                    Node head = null;
                    for (int n = 0; n < 200; n++) head = new Node(head, n);
                    synchronized (Scale.class) { total += head.value; }
                }
            }));
            threads.get(i).setDaemon(true);
            threads.get(i).start();
        }
        for (Thread thread : threads) thread.join();
        return total;
    }

    /** Half share one loader, and the others have one each. */
    static long classes(int count) throws Exception {
        String model;
        try (InputStream in = Scale.class.getResourceAsStream("Scale$Model0000000.class")) {
            model = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        Definer shared = new Definer();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            byte[] bytes = model.replace("Model0000000", "Model" + (1_000_000 + i)).getBytes(StandardCharsets.ISO_8859_1);
            Class<?> defined = (i % 2 == 0 ? shared : new Definer()).define(bytes);
            sum += ((IntUnaryOperator) defined.getConstructor().newInstance()).applyAsInt(i);
        }
        return sum;
    }

    /** Keeps that much alive in small arrays, and replaces each once. */
    static long megabytes(int count) {
        long[][] blocks = new long[count * 256][];
        long sum = 0;
        for (int i = 0; i < 2 * blocks.length; i++) {
            int at = (int) (i * 7919L % blocks.length);
            if (blocks[at] != null) sum += blocks[at][at % 510];
            blocks[at] = new long[510];
            blocks[at][at % 510] = i;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 2) {
            int size = Integer.parseInt(args[i + 1]);
            System.out.println(args[i] + " " + switch (args[i]) {
                case "nodes" -> nodes(size);
                case "threads" -> threads(size);
                case "classes" -> classes(size);
                default -> megabytes(size);
            });
        }
    }
}
