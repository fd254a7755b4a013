// Removing an allocation keeps its identity, its checks and the moment at which it escapes.
// flags: -Xbatch
// compiled: merges *Check
import java.util.List;

public class EscapingObjects {
    record Point(int x, long y) { Point plus(Point other) { return new Point(x + other.x, y + other.y); } }
    static class Counter { int count; }

    static Counter published = new Counter();

    static int storeCheck(Object value) { Object[] local = new String[1]; local[0] = value; return local.length; }
    static int sizeCheck(int size) { long[] unused = new long[size]; return 1; }
    static int indexCheck(int index) { short[] local = {1, -2, 3}; local[index] += 40000; return local[0] + local[1] + local[2]; }
    static int castCheck(boolean wrong) { Object local = wrong ? new Counter() : new Point(1, 2); return ((Point) local).x; }

    static long merges(int i) {
        Counter a = new Counter(), b = (i & 1) == 0 ? a : new Counter();
        b.count = i;
        if (i % 64 == 0) published = a;
        a.count++;
        published.count += 2;
        Point previous = new Point(0, 1), current = new Point(1, 0);
        for (int step = 0; step < (i & 7); step++) { Point next = current.plus(previous); previous = current; current = next; }
        Integer boxed = i % 256, again = i % 256;
        long sum = a.count + b.count + (a == b ? 1 : 0) + previous.x * current.y + (i % 256 < 128 && boxed != again ? 1000 : 0);
        for (int element : List.of(i, 2)) sum += element;
        return sum + (i % 100 == 0 && b.hashCode() != System.identityHashCode(b) ? 1 : 0);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += merges(i) + storeCheck("s") + sizeCheck(i & 3) + indexCheck(i % 3) + castCheck(false);
        System.out.println(sum + " " + published.count + " " + storeCheck(null));
        for (Runnable failing : List.<Runnable>of(() -> storeCheck(1), () -> sizeCheck(-1), () -> indexCheck(3), () -> castCheck(true))) {
            try {
                failing.run();
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
