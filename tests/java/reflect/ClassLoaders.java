// Custom loaders give distinct classes, are asked lazily, obey loader constraints, and get errors for bad definitions.
import java.io.IOException;
import java.util.*;
import java.util.function.Supplier;

public class ClassLoaders {
    interface Action { Object run() throws Exception; }
    public static class Shared { public static int count; }
    public static class Api { public static Shared create() { return new Shared(); } }
    public static class Counter implements Supplier<Object> { public Object get() { return ++Shared.count; } }
    public static class Client implements Supplier<Object> { public Object get() { new Shared(); return Api.create(); } }

    static byte[] bytes(String name) {
        try (var in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static class Isolating extends ClassLoader {
        final List<String> defined = new ArrayList<>();
        boolean refuseShared;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("ClassLoaders$") || name.endsWith("Api")) return super.loadClass(name, resolve);
            if (refuseShared && name.endsWith("Shared")) throw new ClassNotFoundException(name);
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            defined.add(name);
            return define(name, bytes(name));
        }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        Supplier<?> create(String name) throws Exception { return (Supplier<?>) loadClass("ClassLoaders$" + name).getConstructor().newInstance(); }
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        Isolating first = new Isolating(), second = new Isolating(), refusing = new Isolating();
        Supplier<?> a = first.create("Counter"), b = second.create("Counter");
        System.out.println(first.defined);
        System.out.println(a.get() + " " + a.get() + " " + b.get() + " " + Shared.count + " " + first.defined + " " + (a.getClass() == b.getClass()));
        System.out.println(Class.forName("[LClassLoaders$Shared;", false, first).getClassLoader() == first);
        show(() -> (Counter) a);
        show(() -> first.create("Client").get());

        refusing.refuseShared = true;
        Supplier<?> stranded = refusing.create("Counter");
        show(stranded::get);
        refusing.refuseShared = false;
        show(stranded::get);

        byte[] shared = bytes("ClassLoaders$Shared"), future = shared.clone();
        future[7] = 120;
        show(() -> first.define("ClassLoaders$Shared", shared));
        show(() -> new Isolating().define("Other", shared));
        show(() -> new Isolating().define(null, Arrays.copyOf(shared, shared.length - 3)));
        show(() -> new Isolating().define(null, new byte[20]));
        show(() -> new Isolating().define(null, future));
    }
}
