// Holds known numbers of objects in each kind of root, and dumps the heap or fills it.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;

public class Hoard {
    static class Base { long wide = -2; }
    static class Link extends Base { Link next; char letter = 'é'; double half = 0.5; boolean is = true; }
    static class InFrame {}
    static class InThread {}
    static class Garbage {}
    static class Weakly {}
    public static class Plugin { static Object held = new short[] {7, -7}; }

    static class Isolating extends ClassLoader {
        Isolating() throws Exception {
            byte[] bytes = Hoard.class.getResourceAsStream("Hoard$Plugin.class").readAllBytes();
            Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }
    }

    static Link chain;
    static byte small = -3;
    static int[] large = new int[400_000];
    static Object[] grid = new Link[3][2];
    static Object loader, weak;

    static void waitWith(Object held, CountDownLatch ready) {
        ready.countDown();
        while (!Thread.interrupted()) java.util.concurrent.locks.LockSupport.park();
        Reference.reachabilityFence(held);
    }

    static void dump(String file) {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file, true);
            System.out.println("dumped");
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    static void fill() {
        try {
            for (Object[] all = null; ; ) all = new Object[] {all, new long[50_000]};
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }

    static void exitAtPeak() {
        byte[] ballast = new byte[8 << 20];
        System.exit(4);
        Reference.reachabilityFence(ballast);
    }

    static void act(String[] words) {
        InFrame local = new InFrame();
        for (String word : words) {
            if (word.equals("fill")) fill();
            else if (word.equals("exit")) exitAtPeak();
            else dump(word);
        }
        Reference.reachabilityFence(local);
    }

    static void prepare() throws Exception {
        for (int i = 0; i < 1000; i++) {
            Link link = new Link();
            link.next = chain;
            chain = link;
            weak = new Garbage();
        }
        weak = new WeakReference<>(new Weakly());
        large[large.length - 1] = 0x01020304;
        loader = new Isolating();
    }

    public static void main(String[] args) throws Exception {
        prepare();
        CountDownLatch ready = new CountDownLatch(1);
        Thread waiter = new Thread(() -> waitWith(new InThread(), ready));
        waiter.setDaemon(true);
        waiter.start();
        ready.await();
        act(args);
    }
}
