// jdk: 21
// Virtual and platform threads wait in frames whose code is invalidated, while much other code comes and goes.
// compiled: hold churn
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

public class ParkedInOldCode {
    static class Base { int value() { return 1; } }
    static class Late extends Base { int value() { return 1000; } }

    static Base current = new Base();
    static Runnable pause = () -> {};

    /** Too recursive to be inlined. */
    static void rest(int depth) {
        if (depth > 0) rest(depth - 1);
        else pause.run();
    }

    static long hold(int depth, long tag) {
        Base before = current;
        double half = tag / 2.0;
        if (depth > 0) tag += hold(depth - 1, tag + 1);
        else rest(6);
        return tag + before.value() + current.value() + (long) half;
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int churn(int i) throws Throwable {
        return (int) INVOKER.invokeExact() + String.format("%d %s", i, List.of(i)).length();
    }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += hold(3, i);
        CountDownLatch waiting = new CountDownLatch(20), released = new CountDownLatch(1);
        pause = () -> {
            waiting.countDown();
            try {
                released.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        AtomicLong total = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            int number = i;
            Thread.Builder builder = i % 4 == 0 ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(builder.start(() -> total.addAndGet(hold(number, 7 * number))));
        }
        waiting.await();
        current = (Base) Class.forName("ParkedInOldCode$Late").getDeclaredConstructor().newInstance();
        for (int i = 0; i < 12_000; i++) {
            if (i % 3000 == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            sum += churn(i);
        }
        System.gc();
        released.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(sum + " " + total);
    }
}
