// flags: -Xbatch
// Exceptions that are thrown and caught so often that their handlers are compiled, and a stack that overflows.
// compiled: main middle leaf descend
public class HotExceptions {
    static class Signal extends Exception {
        final int payload;
        Signal(int payload) { super(null, null, false, false); this.payload = payload; }
    }

    static final Object LOCK = new Object();
    static int cleanups;

    static int leaf(int i) throws Signal {
        if (i % 3 == 0) throw new Signal(i);
        if (i % 50 == 1) throw new IllegalStateException();
        return new int[] {1, 2, 3, 4}[i % 5] / (i % 7);
    }

    static int middle(int i, int depth) throws Signal {
        try {
            synchronized (LOCK) {
                return depth == 0 ? leaf(i) : middle(i, depth - 1) + 1;
            }
        } catch (ArithmeticException e) {
            return -depth;
        } finally {
            cleanups++;
        }
    }

    static int descend(int depth, Object kept) { return descend(depth + 1, kept) + kept.hashCode(); }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            String live = i % 2 == 0 ? "even" : "odd";
            try {
                total += middle(i, i % 4);
            } catch (Signal signal) {
                total += signal.payload + live.length();
            } catch (IllegalStateException | ArrayIndexOutOfBoundsException e) {
                total -= e instanceof IllegalStateException ? 1 : live.length();
            }
        }
        System.out.println(total + " " + cleanups + " " + Thread.holdsLock(LOCK));
        for (int round = 0; round < 3; round++) {
            try {
                descend(0, "kept");
            } catch (StackOverflowError e) {
                System.out.println("overflow in " + e.getStackTrace()[0].getMethodName());
            }
        }
    }
}
