// Every way of storing a young object into an old one keeps it alive through minor collections.
// flags: -Xmx32m
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.concurrent.atomic.*;

public class OldToYoung {
    static class Holder { Object plain, reflected; volatile Object shared; }

    static Object global, garbage;

    static void churn() { for (int i = 0; i < 4000; i++) garbage = new byte[1000]; }
    static int[] young(int value) { return new int[] {value}; }

    public static void main(String[] args) throws Exception {
        Holder holder = new Holder();
        Object[] small = new Object[8], large = new Object[1 << 20];
        int[][] typed = new int[2][];
        var atomic = new AtomicReference<Object>();
        var atomics = new AtomicReferenceArray<Object>(2);
        Field field = Holder.class.getDeclaredField("reflected");
        System.gc();
        for (int round = 1; round <= 8; round++) {
            holder.plain = young(round);
            holder.shared = young(2 * round);
            global = young(3 * round);
            field.set(holder, young(4 * round));
            Array.set(small, 0, young(5 * round));
            Arrays.fill(small, 1, 3, young(6 * round));
            System.arraycopy(new Object[] {young(7 * round), young(8 * round)}, 0, typed, 0, 2);
            small[3] = young(9 * round);
            System.arraycopy(small, 0, small, 4, 4);
            small[3] = null;
            atomic.compareAndSet(atomic.get(), young(10 * round));
            atomics.getAndSet(0, young(11 * round));
            atomics.lazySet(1, young(12 * round));
            for (int i = round; i < large.length; i += 257) large[i] = young(i);
            Object[] clone = large.clone();
            for (int i = round; i < large.length; i += 514) large[i] = null;
            churn();
            churn();
            long sum = 0;
            for (int i = round; i < large.length; i += 257) sum += ((int[]) clone[i])[0] + (large[i] == clone[i] ? 1 : 0);
            System.out.println(sum + Arrays.deepToString(new Object[] {holder.plain, holder.shared, global, holder.reflected, small, typed,
                atomic.get(), atomics.get(0), atomics.get(1)}));
        }
    }
}
