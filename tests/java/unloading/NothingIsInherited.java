// A class that gets the memory of an unloaded one gets none of its failures or constraints.
import java.lang.ref.*;
import java.util.*;
import java.util.function.*;

public class NothingIsInherited {
    public static class Part {}

    public static class Fragile {
        static final String NAME = Objects.requireNonNull(Fragile.class.getClassLoader().getName());
    }

    public static class Plugin implements Supplier<String> {
        public String get() {
            String part, name;
            try {
                part = new Part().getClass().getName();
            } catch (NoClassDefFoundError e) {
                part = "no part";
            }
            try {
                name = Fragile.NAME;
            } catch (LinkageError e) {
                name = e.getClass().getSimpleName();
            }
            return part + ", " + name;
        }
    }

    public static class Host {
        public static void take(Part part) {}
    }

    public static class Guest implements Runnable {
        public void run() {
            new Part();
            Host.take(null);
        }
    }

    /** Defines the classes that it is told to, and gets all others from its parent. */
    static class Own extends ClassLoader {
        final List<String> own;

        Own(String name, ClassLoader parent, String... own) {
            super(name, parent);
            this.own = Arrays.stream(own).map(simple -> "NothingIsInherited$" + simple).toList();
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name) || findLoadedClass(name) != null) return super.loadClass(name, resolve);
            try {
                byte[] bytes = getSystemResourceAsStream(name + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name);
            }
        }

        Object make(String simple) throws Exception {
            return loadClass("NothingIsInherited$" + simple).getConstructor().newInstance();
        }
    }

    static void awaitUnloading(Reference<?> reference) throws Exception {
        for (int i = 0; !reference.refersTo(null); i++) {
            if (i == 3000) throw new AssertionError("the loader lives on");
            System.gc();
            Thread.sleep(i > 0 ? 10 : 0);
        }
    }

    static Reference<?> runPlugin(int round) throws Exception {
        String name = round % 2 == 0 ? null : "loader " + round;
        Own loader = new Own(name, null, "Plugin", "Fragile", round % 3 == 0 ? "None" : "Part");
        Supplier<?> plugin = (Supplier<?>) loader.make("Plugin");
        System.out.println(plugin.get() + "; " + plugin.get());
        return new WeakReference<>(loader);
    }

    /** The guest has a `Part` of its own, on which the host's loader must then agree. */
    static Reference<?> visit(Own host) throws Exception {
        Own guest = new Own("guest", host, "Guest", "Part");
        try {
            ((Runnable) guest.make("Guest")).run();
            System.out.println("the guest has called");
        } catch (LinkageError e) {
            System.out.println("the guest has violated a constraint");
        }
        return new WeakReference<>(guest);
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 6; round++) awaitUnloading(runPlugin(round));

        Own host = new Own("host", null, "Host", "Part");
        for (int round = 0; round < 3; round++) awaitUnloading(visit(host));
        System.out.println(host.make("Part").getClass().getClassLoader().getName());
        awaitUnloading(visit(host));

        Own bound = new Own("bound", null, "Host", "Part");
        ClassLoader guest = keep(bound);
        awaitUnloading(visit(bound));
        try {
            bound.make("Part");
        } catch (LinkageError e) {
            System.out.println("still bound by the " + guest.getName());
        }
    }

    static Own keep(Own host) throws Exception {
        Own guest = new Own("guest that lives", host, "Guest", "Part");
        ((Runnable) guest.make("Guest")).run();
        return guest;
    }
}
