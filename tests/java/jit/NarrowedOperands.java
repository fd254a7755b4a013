// An int that was cut from a long still shares its register with the upper half, which nothing may look at.
// flags: -Xbatch
// compiled: swap use
import java.util.concurrent.atomic.AtomicInteger;

public class NarrowedOperands {
    static final AtomicInteger CELL = new AtomicInteger();
    static final int[] TABLE = {2, 3, 5, 7};

    static int swap(long wide) {
        CELL.set((int) wide);
        boolean swapped = CELL.compareAndSet((int) wide, 1);
        return CELL.getAndAdd((int) wide) + (swapped ? 2 : 0) + CELL.getAndSet((int) wide);
    }

    static int use(long wide) {
        int narrow = (int) wide;
        int chosen = switch (narrow) {
            case 0 -> 11;
            case 1 -> 13;
            case 2 -> 17;
            case 3 -> 19;
            default -> -1;
        };
        return chosen + TABLE[narrow] + new byte[narrow].length + (narrow == 0 ? 23 : 100 / narrow)
                + Integer.bitCount(narrow) + (int) (double) narrow;
    }

    public static void main(String[] args) {
        long swaps = 0, uses = 0;
        for (long i = 0; i < 20_000; i++) {
            long wide = -i << 32 | i & 3;
            swaps += swap(wide);
            uses += use(wide);
        }
        System.out.println(swaps + " " + uses);
    }
}
