// flags: -Xmx32m
// Handles that are called often enough for the JDK to give each a class, with far more bound to them than the heap holds.
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;

public class HotHandlesAreFreed {
    static long heat(MethodHandle handle) throws Throwable {
        long sum = 0;
        for (int call = 0; call < 700; call++) sum += (int) handle.invokeExact();
        return sum;
    }

    static WeakReference<Object> bindAndDrop() throws Throwable {
        List<Integer> list = new ArrayList<>(List.of(1, 2));
        heat(MethodHandles.publicLookup().findVirtual(List.class, "size", MethodType.methodType(int.class)).bindTo(list));
        return new WeakReference<>(list);
    }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        MethodHandle length = MethodHandles.publicLookup().findVirtual(String.class, "length", MethodType.methodType(int.class));
        for (int round = 0; round < 50; round++) {
            sum += heat(MethodHandles.arrayLength(byte[].class).bindTo(new byte[1 << 20]));
            sum += heat(length.bindTo("x".repeat(1 << 20)));
        }
        for (int round = 0; round < 5000; round++) sum += heat(length.bindTo("x".repeat(7500)));
        WeakReference<Object> bound = bindAndDrop();
        System.gc();
        System.out.println(sum + " " + bound.get());
    }
}
