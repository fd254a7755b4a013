// Which objects are finalized, how often, on which thread, and in what order with weak and phantom references.
// flags: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

@SuppressWarnings({"deprecation", "removal"})
public class Finalizers {
    static final Queue<String> FINALIZED = new ConcurrentLinkedQueue<>();

    static class Plain {
        Plain() {}
        Plain(boolean fails) { if (fails) throw new IllegalStateException(); }
        Plain(String name) { this(name.isEmpty()); }
    }
    static class Noted extends Plain implements Cloneable, Serializable {
        String name = "new";
        Noted() {}
        Noted(boolean fails) { super(fails); }
        Noted(String name) { super(name); }
        @Override protected void finalize() { FINALIZED.add(getClass().getSimpleName() + " " + name); }
        Noted copy() throws Exception { return (Noted) clone(); }
    }
    static class Heir extends Noted {}
    static class Silenced extends Noted { @Override protected void finalize() {} }
    static class Throwing extends Noted {
        @Override protected void finalize() { super.finalize(); throw new Error(); }
    }
    static class Phoenix extends Noted {
        static volatile Phoenix risen;
        final int[] part = {7};
        @Override protected void finalize() { risen = this; super.finalize(); }
    }
    static class Marker {
        static volatile Thread thread;
        final CountDownLatch done;
        Marker(CountDownLatch done) { this.done = done; }
        @Override protected void finalize() { thread = Thread.currentThread(); done.countDown(); }
    }

    interface Action { void run() throws Throwable; }

    /** One thread runs all finalizers, so those that were due have run once a later marker's has. */
    static void settle() throws Exception {
        for (int round = 0; round < 3; round++) {
            var done = new CountDownLatch(1);
            onOwnThread(() -> new Marker(done));
            do System.gc(); while (!done.await(20, TimeUnit.MILLISECONDS));
        }
    }

    /** No frame is left that could keep anything alive. */
    static void onOwnThread(Action action) throws Exception {
        var thread = new Thread(() -> {
            try { action.run(); } catch (Throwable e) { FINALIZED.add(e.getClass().getSimpleName()); }
        });
        thread.setContextClassLoader(new ClassLoader() {});
        thread.start();
        thread.join();
    }

    static void check(String what, Action action) throws Exception {
        onOwnThread(action);
        settle();
        System.out.println(what + ": " + FINALIZED.stream().sorted().toList());
        FINALIZED.clear();
    }

    static WeakReference<Object> weak, weakPart;
    static PhantomReference<Object> phantom;

    public static void main(String[] args) throws Exception {
        check("new", () -> { new Plain(); new Noted(); new Heir(); new Silenced(); new Throwing(); });
        check("clone", () -> new Noted().copy().name = "copy");
        check("fails after Object's constructor", () -> new Noted(true));
        check("fails before it", () -> new Noted(null));
        check("reflection", () -> Heir.class.getDeclaredConstructor().newInstance());
        check("method handle", () -> MethodHandles.lookup().findConstructor(Heir.class, MethodType.methodType(void.class)).invoke());
        check("no constructor", () -> jdk.internal.misc.Unsafe.getUnsafe().allocateInstance(Noted.class));
        check("serialization", () -> {
            var bytes = new ByteArrayOutputStream();
            try (var out = new ObjectOutputStream(bytes)) { out.writeObject(new Direct()); }
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        });

        check("resurrection", () -> {
            var phoenix = new Phoenix();
            weak = new WeakReference<>(phoenix);
            weakPart = new WeakReference<>(phoenix.part);
            phantom = new PhantomReference<>(phoenix, null);
        });
        System.out.println(Phoenix.risen.part[0] + " " + weak.get() + " " + weakPart.get() + " " + phantom.refersTo(null));
        check("second death", () -> Phoenix.risen = null);
        System.out.println(phantom.refersTo(null));

        Thread thread = Marker.thread;
        System.out.println(thread.getName() + " " + thread.getThreadGroup().getName() + " " + thread.isDaemon() + " "
            + thread.getPriority() + " " + (thread.getContextClassLoader() == null || thread.getContextClassLoader() == ClassLoader.getSystemClassLoader()));
        System.out.println(Object.class.getConstructor().getModifiers());

        // While the finalizer thread is stuck, runFinalization does its work.
        CountDownLatch stuck = new CountDownLatch(1), free = new CountDownLatch(1), done = new CountDownLatch(1);
        onOwnThread(() -> new Object() {
            @Override protected void finalize() throws Exception { stuck.countDown(); free.await(); }
        });
        do System.gc(); while (!stuck.await(20, TimeUnit.MILLISECONDS));
        onOwnThread(() -> new Marker(done));
        do { System.gc(); System.runFinalization(); } while (!done.await(20, TimeUnit.MILLISECONDS));
        System.out.println(Marker.thread.getName());
    }

    static class Direct implements Serializable {
        @Override protected void finalize() { FINALIZED.add("Direct"); }
    }
}
