// flags: -Xmx16m
// A program that defines no classes loses no memory to them.
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;

public class LoadersAndCaches {
    static class Borrower extends ClassLoader {
        final byte[] ballast = new byte[10_000];
        int requests;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requests++;
            return super.loadClass(name, resolve);
        }

        Class<?> known(String name) {
            return findLoadedClass(name);
        }
    }

    static void dropLoaders() throws Exception {
        for (int i = 0; i < 5000; i++) {
            Class.forName("java.lang.String", false, new Borrower());
            new Borrower().loadClass("java.util.List");
        }
        Borrower loader = new Borrower();
        for (String name : "java.util.List java.util.Map java.util.List [Ljava.util.Map; java.util.List".split(" ")) {
            System.out.println(Class.forName(name, false, loader) + " " + loader.requests + " " + loader.known("java.util.Map"));
        }
    }

    static long classesAfterClearing(int times) throws Throwable {
        for (int i = 0; i < times; i++) {
            MethodHandle length = MethodHandles.lookup().findVirtual(String.class, "length", MethodType.methodType(int.class));
            MethodHandles.dropArguments(length, 0, long.class, float.class).invoke(1L, 2f, "text");
            SoftReference<byte[]> cached = new SoftReference<>(new byte[9 << 20]);
            cached = new SoftReference<>(new byte[9 << 20]);
        }
        return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
    }

    public static void main(String[] args) throws Throwable {
        dropLoaders();
        long before = classesAfterClearing(5), after = classesAfterClearing(40);
        System.out.println(after - before < 30);
    }
}
