// What the VM remembers of a failure does not keep the plug-in alive that happened to cause it first.
import java.lang.ref.*;
import java.util.*;
import java.util.function.*;

public class FirstFailures {
    public static class Fragile {
        static int value = Integer.parseInt("x");
    }

    public static class Missing {}

    public static class Library implements Consumer<String> {
        public void accept(String what) {
            if (what.equals("initialise")) Fragile.value++;
            else new Missing();
        }
    }

    public static class Plugin implements BiConsumer<String, Consumer<String>> {
        static Object[] none = {}, texts = new String[1];
        static Object nothing;
        static int zero;

        public void accept(String what, Consumer<String> library) {
            switch (what) {
                case "null" -> nothing.hashCode();
                case "index" -> none[0] = null;
                case "divide" -> zero = 1 / zero;
                case "cast" -> zero = (Integer) (Object) what;
                case "store" -> texts[0] = this;
                default -> library.accept(what);
            }
        }
    }

    static class Isolating extends ClassLoader {
        Isolating() { super(null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Missing")) throw new ClassNotFoundException(name);
            try {
                byte[] bytes = getSystemResourceAsStream(name + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name);
            }
        }

        @SuppressWarnings("unchecked")
        <T> T make(String simple) throws Exception {
            return (T) loadClass("FirstFailures$" + simple).getConstructor().newInstance();
        }
    }

    static void describe(Throwable failure) {
        List<String> own = new ArrayList<>();
        for (StackTraceElement frame : failure.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith("FirstFailures")) own.add(name + ":" + frame.getLineNumber());
        }
        System.out.println("  " + failure.getClass().getName() + " at " + own);
    }

    static Reference<?> fail(String what, Consumer<String> library) throws Exception {
        Isolating loader = new Isolating();
        BiConsumer<String, Consumer<String>> plugin = loader.make("Plugin");
        try {
            plugin.accept(what, library);
        } catch (RuntimeException | LinkageError e) {
            describe(e);
        }
        return new PhantomReference<>(loader, null);
    }

    public static void main(String[] args) throws Exception {
        Consumer<String> library = new Isolating().make("Library");
        for (String what : List.of("null", "index", "divide", "cast", "store", "initialise", "resolve")) {
            Reference<?> loader = fail(what, library);
            for (int i = 0; i < 300 && !loader.refersTo(null); i++) {
                System.gc();
                if (i > 0) Thread.sleep(10);
            }
            System.out.println(what + ": unloaded " + loader.refersTo(null));
        }
        for (String what : List.of("initialise", "resolve")) {
            try {
                library.accept(what);
            } catch (NoClassDefFoundError e) {
                System.out.println(what + " again: " + e.getMessage() + ", because " + e.getCause().getMessage());
                describe(e);
                describe(e.getCause());
            }
        }
    }
}
