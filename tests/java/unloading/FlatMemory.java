// flags: -Xint
// Loaders, lambdas, proxies, hidden classes and hot handles leave no class and no metadata behind.
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.Proxy;
import java.util.function.IntSupplier;

public class FlatMemory {
    public static class Plugin implements IntSupplier {
        public int getAsInt() {
            IntSupplier lambda = () -> ("of " + getClass()).startsWith("of") ? 1 : 0;
            return lambda.getAsInt();
        }
    }

    public static class Template implements IntSupplier {
        public int getAsInt() { return 1; }
    }

    interface Kind { int makeAndDrop() throws Throwable; }

    static byte[] bytesOf(String name) throws Exception {
        return ClassLoader.getSystemResourceAsStream("FlatMemory$" + name + ".class").readAllBytes();
    }

    static int run(Class<?> type) throws Exception {
        return ((IntSupplier) type.getConstructor().newInstance()).getAsInt();
    }

    /** The classes that are left, and the memory outside the heap. */
    static long[] after(int count, Kind kind) throws Throwable {
        for (int i = 0; i < count; i++) {
            if (kind.makeAndDrop() != 1) throw new AssertionError();
        }
        System.gc();
        long bytes = ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
        return new long[] {ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(), bytes};
    }

    static void check(String name, Kind kind) throws Throwable {
        after(20, kind);
        long[] first = after(20, kind), last = after(400, kind);
        System.out.println(name + ": " + (last[0] - first[0] < 40) + " " + (last[1] - first[1] < 300_000));
    }

    public static void main(String[] args) throws Throwable {
        byte[] plugin = bytesOf("Plugin"), template = bytesOf("Template");
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle length = MethodHandles.arrayLength(int[].class);
        check("loaders with lambdas", () -> run(new ClassLoader(null) {
            final Class<?> defined = defineClass(null, plugin, 0, plugin.length);
        }.defined));
        check("proxies", () -> {
            Class<?>[] interfaces = {IntSupplier.class};
            return ((IntSupplier) Proxy.newProxyInstance(new ClassLoader() {}, interfaces, (p, m, a) -> 1)).getAsInt();
        });
        check("hidden classes", () -> run(lookup.defineHiddenClass(template, true).lookupClass()));
        check("hot handles", () -> {
            MethodHandle bound = length.bindTo(new int[1]);
            int product = 1;
            for (int i = 0; i < 200; i++) product *= (int) bound.invokeExact();
            return product;
        });
    }
}
