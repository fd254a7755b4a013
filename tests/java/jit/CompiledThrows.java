// Exceptions cross inlined and compiled frames, release their locks, and keep their messages and lines.
// flags: -Xbatch
// compiled: main leaf middle fault caller
public class CompiledThrows {
    static class Signal extends Exception {
        final int value;
        Signal(int value) { super(null, null, false, false); this.value = value; }
    }

    static int cleanups;
    int[] cells = new int[2];
    Object text = "text";

    synchronized int leaf(int i) throws Signal {
        if (i % 3 == 0) throw new Signal(i);
        return i;
    }

    int middle(int i) throws Signal {
        try {
            synchronized (cells) { return 1 + leaf(i); }
        } finally {
            cleanups++;
        }
    }

    int fault(int index, int divisor) {
        int value = cells[index];
        value += ((String) text).length();
        return value / divisor;
    }

    int caller(int index, int divisor) { return fault(index, divisor) + 1; }

    public static void main(String[] args) {
        CompiledThrows subject = new CompiledThrows();
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            double live = i * 0.5;
            try {
                live += subject.middle(i);
                sum += subject.caller(i & 1, 2);
            } catch (Signal signal) {
                sum += signal.value * 2L;
            }
            sum += (long) live;
        }
        System.out.println(sum + " " + cleanups + " " + Thread.holdsLock(subject) + " " + Thread.holdsLock(subject.cells));
        for (int kind = 0; kind < 4; kind++) {
            if (kind == 2) subject.text = 1;
            if (kind == 3) subject.cells = null;
            try {
                subject.caller(kind == 0 ? 2 : 0, 0);
            } catch (RuntimeException e) {
                e.printStackTrace(System.out);
            }
        }
    }
}
