// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,MortalSubclasses::main
// The one implementation of a class is unloaded, and another takes its place. Assuming it must not keep it alive.
// compiled: sum
import java.lang.ref.WeakReference;

public class MortalSubclasses {
    public abstract static class Plugin {
        public abstract int apply(int value);
    }

    public static class Doubler extends Plugin {
        public int apply(int value) { return 2 * value; }
    }

    public static class Negator extends Plugin {
        public int apply(int value) { return -value; }
    }

    static class Disposable extends ClassLoader {
        Plugin make(String name) throws Exception {
            byte[] bytes = getResourceAsStream(name + ".class").readAllBytes();
            return (Plugin) defineClass(name, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    static long sum(Plugin plugin) {
        long sum = 0;
        for (int i = 0; i < 10; i++) sum += plugin.apply(i);
        return sum;
    }

    static WeakReference<Object> use(String name) throws Exception {
        Plugin plugin = new Disposable().make("MortalSubclasses$" + name);
        long total = 0;
        for (int i = 0; i < 5000; i++) total += sum(plugin);
        System.out.print(total);
        return new WeakReference<>(plugin.getClass());
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 6; round++) {
            WeakReference<Object> used = use(round % 2 == 0 ? "Doubler" : "Negator");
            // A compilation that is under way holds the class.
            for (int attempt = 0; attempt < 500 && used.get() != null; attempt++) {
                System.gc();
                Thread.sleep(10);
            }
            System.out.println(used.get() == null ? " unloaded" : " kept");
        }
    }
}
