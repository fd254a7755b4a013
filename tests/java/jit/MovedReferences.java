// Copies of a few references and stores to fields, into young and old objects, and tests against a varying class.
// flags: -Xbatch -XX:CompileThreshold=200 -Xmx32m
// compiled: copy shift keep isInstance
import java.util.*;

public class MovedReferences {
    static Object sink;
    Object kept;

    static void copy(Object[] source, int from, Object[] destination, int to, int count) {
        System.arraycopy(source, from, destination, to, count);
    }

    static Object[] shift(Object[] array, int from, int to, int count) {
        System.arraycopy(array, from, array, to, count);
        return array.clone();
    }

    void keep(Object value) {
        kept = value;
    }

    static boolean isInstance(Class<?> type, Object object) {
        return type.isInstance(object);
    }

    public static void main(String[] args) {
        Object[] old = new Object[32];
        MovedReferences holder = new MovedReferences();
        System.gc();
        int hash = 0;
        for (int i = 0; i < 30_000; i++) {
            Object[] young = i % 5 == 0 ? new String[32] : new Object[32];
            for (int j = i % 3; j < 32; j += 3) young[j] = Integer.toString(i + j);
            copy(young, i % 7, old, i % 11, i % 19);
            holder.keep(i % 4 == 0 ? old : young[i % 32]);
            sink = new byte[i % 100 == 0 ? 200_000 : 8];
            copy(old, i % 5, young, i % 13, i % 18);
            hash = hash * 31 + Arrays.hashCode(shift(young, i % 6, i % 7, i % 20)) + Arrays.hashCode(old);
            hash += holder.kept == old ? 1 : Objects.hashCode(holder.kept);
        }
        System.out.println(hash);
        List<Runnable> faults = List.of(
            () -> copy(new Object[] {"a", 1}, 0, new String[2], 0, 2),
            () -> copy(old, 30, old, 0, 3),
            () -> shift(old, 0, 1, -1),
            () -> copy(old, 0, null, 0, 0));
        for (Runnable fault : faults) {
            try {
                fault.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }

        Object[] objects = {null, "", 1, new int[0], new String[0], old, new int[0][], new ArrayList<>(), new Object()};
        Class<?>[] types = {Object.class, String.class, Number.class, Comparable.class, List.class, AbstractList.class,
            int.class, void.class, int[].class, Object[].class, CharSequence[].class, Cloneable.class, Cloneable[].class};
        for (int i = 0; i < 5000; i++) hash = hash * 31 + (isInstance(types[i % 13], objects[i % 9]) ? 1 : 0);
        System.out.println(hash);
    }
}
