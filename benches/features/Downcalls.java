// jdk: 21
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.Optional;

/** Calls of a small C function through the foreign function API. The suite also compiles on JDK 17, which lacks it. */
public class Downcalls {
    static class Function {
        static final MethodHandle STEP = link();
    }

    static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }

    /** The handle of {@code int step(int)}. */
    static MethodHandle link() {
        try {
            System.loadLibrary("Downcalls");
            Object lookup = type("SymbolLookup").getMethod("loaderLookup").invoke(null);
            Object symbol = ((Optional<?>) type("SymbolLookup").getMethod("find", String.class).invoke(lookup,
                    "step")).get();
            Object layout = type("ValueLayout").getField("JAVA_INT").get(null);
            Object parameters = Array.newInstance(type("MemoryLayout"), 1), options =
                    Array.newInstance(type("Linker$Option"), 0);
            Array.set(parameters, 0, layout);
            Object descriptor = type("FunctionDescriptor").getMethod("of", type("MemoryLayout"), parameters.getClass())
                    .invoke(null, layout, parameters);
            return (MethodHandle) type("Linker")
                    .getMethod("downcallHandle", type("MemorySegment"), type("FunctionDescriptor"), options.getClass())
                    .invoke(type("Linker").getMethod("nativeLinker").invoke(null), symbol, descriptor, options);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        if (Runtime.version().feature() < 21) {
            System.out.println("this JDK has no downcalls");
            return;
        }
        int value = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) value = (int) Function.STEP.invokeExact(value + i);
        System.out.println(value);
    }
}
