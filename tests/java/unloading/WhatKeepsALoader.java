// A loader and its classes live exactly as long as something can still use them.
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.*;
import java.util.function.*;

public class WhatKeepsALoader {
    public static class Plugin implements Supplier<String> {
        static StringBuilder state = new StringBuilder("state");

        public String get() { return state + " of an instance"; }
        public static String describe() { return state + " of a class"; }
        public static Supplier<String> lambda() { return () -> state + " of a lambda"; }
        public static Throwable trace() { return new Throwable(); }
        public static Object frame() { return StackWalker.getInstance().walk(frames -> frames.findFirst()).get(); }

        public static void run(Exchanger<String> other) throws InterruptedException {
            other.exchange(null);
            other.exchange(null);
            other.exchange(state + " of a frame");
        }
    }

    static final String NAME = "WhatKeepsALoader$Plugin";

    static class Isolating extends ClassLoader {
        final Class<?> plugin;

        Isolating() throws Exception {
            super(null);
            byte[] bytes = ClassLoader.getSystemResourceAsStream(NAME + ".class").readAllBytes();
            plugin = defineClass(NAME, bytes, 0, bytes.length);
        }
    }

    /** After one request, only the VM knows what it has answered. */
    static class Forgetful extends ClassLoader {
        Class<?> answer;

        @Override protected Class<?> loadClass(String name, boolean resolve) {
            try { return answer; } finally { answer = null; }
        }
    }

    interface Step<A, B> { B apply(A argument) throws Throwable; }

    static WeakReference<ClassLoader> loader;
    static Object keeper;

    static void make(Step<Class<?>, Object> keep) throws Throwable {
        Isolating isolating = new Isolating();
        loader = new WeakReference<>(isolating);
        keeper = keep.apply(isolating.plugin);
    }

    static boolean dies(Reference<?> reference) throws Exception {
        for (int i = 0; i < 3000 && !reference.refersTo(null); i++) {
            System.gc();
            if (i > 0) Thread.sleep(10);
        }
        return reference.refersTo(null);
    }

    static String use(Step<Object, Object> use) throws Throwable {
        return String.valueOf(use.apply(keeper));
    }

    static void check(String what, Step<Class<?>, Object> keep, Step<Object, Object> use) throws Throwable {
        make(keep);
        System.gc();
        // This one would get the memory of the first, if that had been freed.
        new Isolating().plugin.getMethod("describe").invoke(null);
        System.out.print(what + ": kept " + !loader.refersTo(null) + ", " + use(use));
        keeper = null;
        System.out.println(", then unloaded " + dies(loader));
    }

    static Object describe(Class<?> plugin) throws Exception {
        return plugin.getMethod("describe").invoke(null);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        check("loader", Class::getClassLoader, it -> describe(((Isolating) it).plugin));
        check("class", plugin -> plugin, it -> describe((Class<?>) it));
        check("instance", plugin -> plugin.getConstructor().newInstance(), it -> ((Supplier<?>) it).get());
        check("array", plugin -> Array.newInstance(plugin, 0, 0),
            it -> describe(it.getClass().componentType().componentType()));
        check("lambda", plugin -> plugin.getMethod("lambda").invoke(null), it -> ((Supplier<?>) it).get());
        check("method", plugin -> plugin.getMethod("describe"), it -> ((Method) it).invoke(null));
        check("handle", plugin -> MethodHandles.lookup().unreflect(plugin.getMethod("describe")),
            it -> (String) ((MethodHandle) it).invokeExact());
        check("throwable", plugin -> plugin.getMethod("trace").invoke(null), it -> ((Throwable) it).getStackTrace()[0]);
        check("walked frame", plugin -> plugin.getMethod("frame").invoke(null), it -> it);
        check("proxy", plugin -> Proxy.newProxyInstance(plugin.getClassLoader(), new Class<?>[] {Supplier.class},
            (proxy, method, arguments) -> describe(((Isolating) proxy.getClass().getClassLoader()).plugin)),
            it -> ((Supplier<?>) it).get());
        check("initiating loader", plugin -> {
            Forgetful forgetful = new Forgetful();
            forgetful.answer = plugin;
            Class.forName(NAME, false, forgetful);
            return forgetful;
        }, it -> describe(Class.forName(NAME, false, (ClassLoader) it)));
        check("running method", plugin -> {
            Exchanger<String> exchanger = new Exchanger<>();
            MethodHandle[] run = {MethodHandles.lookup().unreflect(plugin.getMethod("run", Exchanger.class))};
            new Thread(() -> {
                try {
                    take(run).invokeExact(exchanger);
                } catch (Throwable e) {
                    e.printStackTrace(System.out);
                }
            }).start();
            exchanger.exchange(null);
            return exchanger;
        }, it -> {
            ((Exchanger<String>) it).exchange(null);
            return ((Exchanger<String>) it).exchange(null);
        });
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= 24);
    }

    static MethodHandle take(MethodHandle[] box) {
        try { return box[0]; } finally { box[0] = null; }
    }
}
