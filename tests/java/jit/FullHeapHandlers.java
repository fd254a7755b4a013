// With the heap full, whatever compiled code allocates behind the program's back skips no handler and leaves no lock.
// HotSpot's own escape analysis can skip handlers, so it is kept to its first compiler.
// flags: -Xbatch -Xmx8m -XX:TieredStopAtLevel=1
// compiled: classify descend
public class FullHeapHandlers {
    static final Object LOCK = new Object();
    static final int DEPTH = 700;
    static final long[][] kept = new long[2 * DEPTH + 2][];
    static Object[] ballast;
    static Class<?> kind;
    static int finished;

    static void fillHeap() {
        for (int attempt = 0; attempt < 3; attempt++) {
            try {
                while (true) ballast = new Object[] {ballast};
            } catch (OutOfMemoryError e) {
                kind = null;
            }
        }
    }

    // The Class of an array that no one has asked about is made here.
    static void classify(Object object) {
        synchronized (LOCK) {
            try {
                kind = object.getClass();
            } catch (OutOfMemoryError e) {
                kind = null;
            } finally {
                finished++;
            }
        }
    }

    static boolean bottom(boolean fills) {
        if (fills) fillHeap();
        return fills;
    }

    // Each frame has arrays that were removed, and needs them when it takes the branch that it has never taken.
    static boolean descend(int depth, boolean fills) {
        long[] first = new long[16], second = new long[16];
        first[3] = second[5] = depth;
        synchronized (LOCK) {
            try {
                boolean isFull = depth == 0 ? bottom(fills) : descend(depth - 1, fills);
                if (isFull) {
                    kept[2 * depth] = first;
                    kept[2 * depth + 1] = second;
                }
                return isFull;
            } finally {
                finished++;
            }
        }
    }

    public static void main(String[] args) {
        Object[] samples = {"", 1, 2.0, LOCK};
        Object rare = new java.util.Currency[0][0][0];
        for (int i = 0; i < 20_000; i++) classify(samples[i & 3]);
        for (int i = 0; i < 2000; i++) descend(20, false);

        fillHeap();
        finished = 0;
        classify(rare);
        ballast = null;
        System.out.println(finished + " " + Thread.holdsLock(LOCK));

        finished = 0;
        descend(DEPTH, true);
        ballast = null;
        long sum = 0;
        for (long[] array : kept) sum += array[3] + array[5];
        System.out.println(finished + " " + sum + " " + Thread.holdsLock(LOCK));
    }
}
