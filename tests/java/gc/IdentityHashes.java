// An identity hash stays the same across moves, locking and waiting, and is not copied to a clone.
import java.util.*;

public class IdentityHashes {
    static Object garbage;

    public static void main(String[] args) throws Exception {
        Object[] objects = new Object[3000];
        int[] hashes = new int[objects.length];
        Map<Object, Integer> indexes = new IdentityHashMap<>();
        for (int i = 0; i < objects.length; i++) {
            Object object = objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new int[i % 7] : new String("s");
            if (i % 2 == 0) {
                hashes[i] = System.identityHashCode(object);
            } else {
                synchronized (object) { synchronized (object) { hashes[i] = System.identityHashCode(object); } }
            }
            if (i % 500 == 0) synchronized (object) { object.wait(1); System.gc(); }
            indexes.put(object, i);
            garbage = new byte[8000];
        }
        System.gc();
        int stable = 0, found = 0, negative = 0, copied = 0;
        for (int i = 0; i < objects.length; i++) {
            synchronized (objects[i]) { if (System.identityHashCode(objects[i]) == hashes[i]) stable++; }
            if (indexes.get(objects[i]) == i) found++;
            if (hashes[i] < 0) negative++;
            if (objects[i] instanceof int[] array && array.clone().hashCode() == hashes[i]) copied++;
        }
        System.out.println(stable + " " + found + " " + negative + " " + (copied < 3) + " " + System.identityHashCode(null));
        System.out.println(Arrays.stream(hashes).distinct().count() > 2950);
    }
}
