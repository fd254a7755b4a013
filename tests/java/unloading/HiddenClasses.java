// flags: -Xmx48m
// A hidden class is unloaded by itself, unless it is tied to its loader. So are the classes of hot method handles.
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.*;
import java.util.function.IntSupplier;

public class HiddenClasses {
    public static class Template implements IntSupplier {
        static int[] table = new int[1 << 18];

        public int getAsInt() { return ++table[0]; }
    }

    static class Job {
        long sum;
        byte[] result;

        void add(int number) { sum += number; }
    }

    static byte[] bytes;
    static Object keeper;

    static Lookup define(Lookup host, ClassOption... options) throws Exception {
        return host.defineHiddenClass(bytes, true, options);
    }

    static IntSupplier instance(Lookup hidden) throws Exception {
        return (IntSupplier) hidden.lookupClass().getConstructor().newInstance();
    }

    static Reference<?> weakly(ClassOption... options) throws Exception {
        return new WeakReference<>(define(MethodHandles.lookup(), options).lookupClass());
    }

    static Reference<?> withInstance() throws Exception {
        IntSupplier instance = instance(define(MethodHandles.lookup()));
        instance.getAsInt();
        keeper = instance;
        return new WeakReference<>(instance.getClass());
    }

    static Reference<?> withNestmate() throws Exception {
        Lookup host = define(MethodHandles.lookup());
        keeper = define(host, ClassOption.NESTMATE).lookupClass();
        return new WeakReference<>(host.lookupClass());
    }

    static boolean survives(Reference<?> reference) {
        System.gc();
        return !reference.refersTo(null);
    }

    static boolean dies(Reference<?> reference) throws Exception {
        for (int i = 0; i < 3000 && survives(reference); i++) Thread.sleep(10);
        return reference.refersTo(null);
    }

    /** The job is small while its handle gets hot, and large afterwards. */
    static long runJob(MethodHandle add) throws Throwable {
        Job job = new Job();
        MethodHandle bound = add.bindTo(job);
        for (int i = 0; i < 3000; i++) bound.invokeExact(i);
        job.result = new byte[4 << 20];
        return job.sum;
    }

    public static void main(String[] args) throws Throwable {
        bytes = ClassLoader.getSystemResourceAsStream("HiddenClasses$Template.class").readAllBytes();
        System.out.println("weak: " + dies(weakly()) + ", nestmate: " + dies(weakly(ClassOption.NESTMATE)));
        System.out.println("strong: " + survives(weakly(ClassOption.STRONG)));

        Reference<?> reference = withInstance();
        System.out.println("with an instance: " + survives(reference) + " " + ((IntSupplier) keeper).getAsInt());
        keeper = null;
        System.out.println("without: " + dies(reference));

        reference = withNestmate();
        System.out.println("host: " + survives(reference) + " " + ((Class<?>) keeper).getNestHost().isHidden());
        keeper = null;
        System.out.println("without its nestmate: " + dies(reference));

        long sum = 0;
        for (int i = 0; i < 120; i++) sum += instance(define(MethodHandles.lookup())).getAsInt();
        MethodType type = MethodType.methodType(void.class, int.class);
        MethodHandle add = MethodHandles.lookup().findVirtual(Job.class, "add", type);
        for (int i = 0; i < 30; i++) sum += runJob(add);
        System.out.println(sum);
    }
}
