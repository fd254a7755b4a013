// A lambda keeps its class loaded while `getClass` makes the `Class` object, even if that is its last use.
// flags: -Xmx16m -XX:CompileCommand=quiet -XX:CompileCommand=exclude,LastInstance::main
// compiled: classOfLast
public class LastInstance {
    public static class Plugin {
        public static Runnable lambda(Object text) { return () -> text.toString(); }
    }

    static class Isolating extends ClassLoader {
        Isolating() { super(null); }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Object last;
    static Object[] filler;

    static Class<?> classOfLast() {
        Object object = last;
        last = null;
        return object.getClass();
    }

    static void make(byte[] bytes) throws Exception {
        last = new Isolating().define(bytes).getMethod("lambda", Object.class).invoke(null, "");
    }

    /** Afterwards the next allocation needs a full collection. */
    static void fillWithGarbage() {
        for (int length = 1 << 16; length > 0; length >>= 4) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = filler;
                    filler = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller arrays may still fit.
            }
        }
        filler = null;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ClassLoader.getSystemResourceAsStream("LastInstance$Plugin.class").readAllBytes();
        Object[] samples = {"", bytes, args};
        for (int i = 0; i < 50_000; i++) {
            last = samples[i % samples.length];
            classOfLast();
        }
        for (int round = 0; round < 2; round++) {
            make(bytes);
            fillWithGarbage();
            Class<?> found = classOfLast();
            System.out.println(found.getInterfaces()[0] + " of " + found.getClassLoader().getClass());
        }
    }
}
