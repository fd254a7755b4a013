// When the heap fills up in compiled code, the right handler runs, with its removed objects and no lock left behind.
// HotSpot's own escape analysis can skip the handler, so it is kept to its first compiler.
// flags: -Xbatch -Xmx16m -XX:TieredStopAtLevel=1
// compiled: fill
public class VirtualOutOfMemory {
    static final class Cell {
        Cell next;
        long count;
    }

    static final Object LOCK = new Object();
    static Cell kept;

    static boolean fill(long limit) {
        Cell tally = new Cell();
        try {
            while (tally.count < limit) {
                Cell cell = new Cell();
                synchronized (LOCK) {
                    cell.next = kept;
                    kept = cell;
                }
                tally.count++;
            }
        } catch (OutOfMemoryError e) {
            Cell first = kept;
            kept = null;
            for (; first != null; first = first.next) tally.count--;
            return tally.count == 0 && !Thread.holdsLock(LOCK);
        }
        kept = null;
        return false;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) fill(10);
        for (int i = 0; i < 3; i++) System.out.println(fill(Long.MAX_VALUE));
    }
}
