// A guard fails deep in inlined callees while locks, removed allocations and pending operands are live.
// flags: -Xbatch
// compiled: outer middle inner
public class FailedGuards {
    static class Cell { long wide; double real; byte small; Cell link; Object any; int[] cells = new int[2]; }

    static Cell escaped;
    static final Object SHARED = new Object();

    static int inner(Cell cell, int i, int rare) {
        synchronized (cell) {
            cell.wide += 1L << 33;
            cell.cells[1] = i;
            if (i == rare) {
                System.gc();
                escaped = cell;
                cell.notifyAll();
                System.out.println(Thread.holdsLock(cell) + " " + Thread.holdsLock(cell.link) + " " + Thread.holdsLock(SHARED) + " "
                    + Thread.holdsLock(FailedGuards.class) + " " + (cell.link.link == cell) + " " + (cell.link.any == cell.cells));
                for (StackTraceElement frame : new Throwable().getStackTrace()) System.out.println(frame);
                cell.link.real = -1;
            }
            return cell.small++;
        }
    }

    static synchronized double middle(Cell cell, float single, int i, int rare) {
        synchronized (cell.link) {
            return cell.real + single * (cell.wide + inner(cell, i, rare)) + cell.link.real;
        }
    }

    static double outer(int i, int rare) {
        Cell first = new Cell(), second = new Cell();
        first.link = second;
        second.link = first;
        second.any = first.cells;
        first.any = i;
        first.real = i / 2.0;
        first.small = (byte) i;
        synchronized (SHARED) {
            synchronized (first) {
                return i + middle(first, 0.25f, i, rare) + first.wide + first.small + (Integer) first.any + (first == escaped ? 1000 : 0);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        double sum = 0;
        for (int i = 0; i < 40_000; i++) sum += outer(i, i < 30_000 ? 20_000 : 39_000);
        System.out.println(sum + " " + escaped.wide + " " + escaped.small + " " + escaped.any + " " + escaped.cells[1]);
        Thread other = new Thread(() -> { synchronized (escaped) { synchronized (escaped.link) { System.out.println(outer(1, 0)); } } });
        other.start();
        other.join();
    }
}
