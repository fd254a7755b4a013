// Weak, soft and phantom references, queues, Cleaner, WeakHashMap and reachabilityFence.
// flags: -Xmx32m
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

public class References {
    static class Tagged extends WeakReference<Object> {
        final String tag;
        Tagged(Object referent, ReferenceQueue<Object> queue, int number) { super(referent, queue); tag = "tag" + number; }
    }

    static Object strong = new Object(), garbage;

    static boolean fenced() {
        Object object = new Object();
        var weak = new WeakReference<>(object);
        System.gc();
        boolean alive = weak.get() != null;
        Reference.reachabilityFence(object);
        return alive;
    }

    public static void main(String[] args) throws Exception {
        var queue = new ReferenceQueue<Object>();
        Tagged dead = new Tagged(new Object(), queue, 1), alive = new Tagged(strong, queue, 2), cleared = new Tagged(new Object(), queue, 3);
        cleared.clear();
        var soft = new SoftReference<>(new Object[] {new byte[1 << 20]});
        var behindSoft = new WeakReference<>(soft.get()[0]);
        var phantom = new PhantomReference<>(strong, queue);
        for (int i = 0; i < 20_000; i++) garbage = new byte[1000];
        System.gc();
        System.out.println(dead.get() + " " + ((Tagged) queue.remove()).tag + " " + (alive.get() == strong) + " " + phantom.get() + " "
            + phantom.refersTo(strong) + " " + (soft.get() != null) + " " + (behindSoft.get() != null) + " " + queue.poll() + " " + fenced());
        strong = null;
        System.gc();
        System.out.println(Set.of(queue.remove(), queue.remove()).equals(Set.of(alive, phantom)) + " " + phantom.refersTo(null) + " "
            + cleared.enqueue() + " " + dead.enqueue());

        try {
            List<byte[]> hoard = new ArrayList<>();
            while (true) hoard.add(new byte[200_000]);
        } catch (OutOfMemoryError e) {
            System.out.println(soft.get() + " " + behindSoft.get());
        }
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 60; i++) cache.add(new SoftReference<>(new byte[1 << 20]));

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        Map<Object, String> map = new WeakHashMap<>();
        map.put(queue, "kept");
        for (int i = 0; i < 100; i++) map.put(new Object(), "dropped");
        System.gc();
        cleaned.await();
        while (map.size() > 1) Thread.sleep(1);
        System.out.println(map.values() + " " + (map.get(queue) != null) + " " + cache.size());
    }
}
