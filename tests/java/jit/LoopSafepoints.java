// Loops that never end, some only through overflow, must still let the collector stop their threads.
// flags: -XX:+UseG1GC
// compiled: inclusive even counted standing circling
import java.util.concurrent.CountDownLatch;

public class LoopSafepoints {
    static int[] cells = new int[64];
    static volatile long sink;

    static long inclusive(int limit) {
        long x = 1;
        for (int i = 0; i <= limit; i++) x += x >>> 3 ^ i;
        return x;
    }

    static long even(int limit) {
        long x = 1;
        for (int i = 0; i < limit; i += 2) x += x >>> 3 ^ i;
        return x;
    }

    static long counted(long limit) {
        long x = 1;
        for (long i = 0; i < limit; i++) x += x >>> 3 ^ i;
        return x;
    }

    static long standing(int step) {
        for (int i = 0; i < cells.length; i += step) cells[i]++;
        return 0;
    }

    static long circling(int mask) {
        for (int i = 0; i < 64; i = i + 1 & mask) cells[i]++;
        return 0;
    }

    static long run(int which, boolean forever) {
        return switch (which) {
            case 0 -> inclusive(forever ? Integer.MAX_VALUE : 200);
            case 1 -> even(forever ? Integer.MAX_VALUE : 200);
            case 2 -> counted(forever ? Long.MAX_VALUE : 200);
            case 3 -> standing(forever ? 0 : 1);
            default -> circling(forever ? 63 : 127);
        };
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 25_000; i++) sink = run(i % 5, false);
        CountDownLatch started = new CountDownLatch(5);
        for (int i = 0; i < 5; i++) {
            int which = i;
            Thread spinner = new Thread(() -> {
                started.countDown();
                sink = run(which, true);
            });
            spinner.setDaemon(true);
            spinner.start();
        }
        started.await();
        for (int i = 0; i < 5; i++) {
            Thread.sleep(40);
            System.gc();
        }
        System.out.println("collected");
    }
}
