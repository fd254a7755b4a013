// A subclass gets its first instance while frames run code that has assumed there is none. Each case has classes of its
// own, since an assumption breaks only once.
// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,LateSubclasses::main
// compiled: afterCall afterCatch inInitializer siblings walk allocate afterLock descend uninitialized
import java.util.concurrent.CountDownLatch;

public class LateSubclasses {
    static final int CALLS = 30_000;
    static int sink;

    /** Supplies the same object, and once a new one of a class that it loads. */
    static final class Source {
        Object usual;
        String late;
        int countdown = Integer.MAX_VALUE;

        Source(Object usual) {
            this.usual = usual;
        }

        Source after(int calls, String name) {
            countdown = calls;
            late = name;
            return this;
        }

        Object get() {
            return --countdown == 0 ? make(late) : usual;
        }
    }

    static Object make(String name) {
        try {
            return Class.forName("LateSubclasses$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Called { int value() { return 1; } }
    static class LateCalled extends Called { int value() { return 1000; } }

    static int afterCall(Called first, Source source, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += first.value();
            publish(6, source);
            sum += called.value();
        }
        return sum;
    }

    static Called called;

    /** Too recursive to be inlined. */
    static void publish(int depth, Source source) {
        if (depth > 0) publish(depth - 1, source);
        else called = (Called) source.get();
    }

    static class Caught { int value() { return 1; } }
    static class LateCaught extends Caught { int value() { return 1000; } }

    static final RuntimeException FAILURE = new RuntimeException();
    static Caught caught;

    static void fail(int depth, Source source) {
        if (depth > 0) fail(depth - 1, source);
        caught = (Caught) source.get();
        throw FAILURE;
    }

    static int afterCatch(Source source) {
        try {
            fail(6, source);
            return 0;
        } catch (RuntimeException e) {
            return caught.value();
        }
    }

    /** Its superclass's initialiser makes the first instance, before its own has begun. */
    static class Early { int value() { return 1; } }
    abstract static class Middle extends Early {
        static {
            early = new LateEarly();
            sink = inInitializer();
        }
    }
    static class LateEarly extends Middle { int value() { return 1000; } }

    static Early early = new Early();

    static int inInitializer() {
        return early.value();
    }

    /** One method serves three classes, which have fields that the late one lacks. */
    abstract static class Shape { abstract int sides(); }
    static class Polygon extends Shape {
        int sides = 5;
        int sides() { return sides; }
    }
    static class Regular extends Polygon {}
    static class Star extends Polygon {}
    static class Spiky extends Star {}
    static class LateShape extends Shape { int sides() { return 1000; } }

    static int siblings(Shape[] shapes) {
        int sum = 0;
        for (Shape shape : shapes) sum += shape.sides();
        return sum;
    }

    static class Link {
        Link next = this;
        int value = 1;
        int value() { return value; }
    }
    static class LateLink extends Link { int value() { return -1000; } }

    /** It calls nothing, so only its poll can make it leave. */
    static int walk(Link link) {
        int last;
        while ((last = link.value()) > 0) link = link.next;
        return last;
    }

    static class Item { int value() { return 1; } }
    static class LateItem extends Item { int value() { return -1000; } }

    static volatile Item item = new Item();
    static Object garbage;

    static int allocate(long rounds) {
        int last = 1;
        for (long i = 0; i < rounds && last > 0; i++) {
            garbage = new int[50];
            last = item.value();
        }
        return last;
    }

    static class Guarded { int value() { return 1; } }
    static class LateGuarded extends Guarded { int value() { return 1000; } }

    static Guarded guarded = new Guarded();

    static int afterLock(Object lock) {
        int before = guarded.value();
        synchronized (lock) {
            return before + guarded.value();
        }
    }

    static class Tree {
        Tree left, right;
        int value() { return 1; }
    }
    static class LateTree extends Tree { int value() { return 1 << 20; } }

    /** It has no loop, so it stops only where it checks the stack. */
    static int descend(Tree tree) {
        Tree left = tree.left;
        return left == null ? 0 : left.value() + descend(left) + descend(tree.right);
    }

    static Tree tree(int depth) {
        Tree tree = new Tree();
        if (depth > 0) {
            tree.left = tree(depth - 1);
            tree.right = tree(depth - 1);
        }
        return tree;
    }

    /** Loading a subclass is not enough to break the assumption, and making an instance without a constructor is. */
    static class Plain { int value() { return 1; } }
    static class LatePlain extends Plain { int value() { return 1000; } }

    static int uninitialized(Plain plain) {
        return plain.value();
    }

    /** Has another thread start a task, makes a change once it is under way, and prints its result. */
    static void meanwhile(java.util.function.IntSupplier task, Runnable change) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            started.countDown();
            System.out.println(task.getAsInt());
        });
        thread.start();
        started.await();
        Thread.sleep(30);
        change.run();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Source source = new Source(new Called());
        for (int i = 0; i < CALLS; i++) sink += afterCall((Called) source.usual, source, 4);
        System.out.println(afterCall((Called) source.usual, source.after(5, "LateCalled"), 10));

        source = new Source(new Caught());
        for (int i = 0; i < CALLS; i++) sink += afterCatch(source);
        System.out.println(afterCatch(source.after(1, "LateCaught")));

        for (int i = 0; i < CALLS; i++) sink += inInitializer();
        make("LateEarly");
        System.out.println(sink);

        Shape[] shapes = {new Polygon(), new Regular(), new Star()};
        for (int i = 0; i < CALLS; i++) sink += siblings(shapes);
        shapes[1] = (Shape) make("Spiky");
        System.out.println(siblings(shapes));
        shapes[2] = (Shape) make("LateShape");
        System.out.println(siblings(shapes));

        Link ring = new Link(), end = new Link();
        end.value = 0;
        ring.next = new Link();
        ring.next.next = end;
        for (int i = 0; i < CALLS; i++) sink += walk(ring);
        ring.next.next = ring;
        meanwhile(() -> walk(ring), () -> ring.next = (Link) make("LateLink"));

        for (int i = 0; i < CALLS; i++) sink += allocate(3);
        meanwhile(() -> allocate(Long.MAX_VALUE), () -> item = (Item) make("LateItem"));

        Object lock = new Object();
        for (int i = 0; i < CALLS; i++) sink += afterLock(lock);
        Thread waiter = new Thread(() -> System.out.println(afterLock(lock)));
        synchronized (lock) {
            waiter.start();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            guarded = (Guarded) make("LateGuarded");
        }
        waiter.join();

        Tree root = tree(12);
        for (int i = 0; i < 30; i++) sink += descend(root);
        meanwhile(() -> {
            while (descend(root) < 1 << 20) {}
            return descend(root);
        }, () -> root.right.left = (Tree) make("LateTree"));

        Class<?> loaded = Class.forName("LateSubclasses$LatePlain", false, LateSubclasses.class.getClassLoader());
        Plain plain = new Plain();
        for (int i = 0; i < CALLS; i++) sink += uninitialized(plain);
        var instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        System.out.println(uninitialized((Plain) ((sun.misc.Unsafe) instance.get(null)).allocateInstance(loaded)));
    }
}
