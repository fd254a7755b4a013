// A running loop enters compiled code with locals of every type, held locks, handlers and pending operands.
// flags: -Xbatch
// compiled: locked pending nested
public class LoopEntry {
    static synchronized String locked(Object lock, byte small, float single, long wide) {
        double real = 0.5;
        int[] cells = new int[4];
        Object changing = null;
        synchronized (lock) {
            for (int outer = 0; outer < 3; outer++) {
                try {
                    for (int i = 0; ; i++) {
                        cells[i / 10_000] += small++;
                        wide += i * (long) outer;
                        real += single;
                        if (i == 35_000) { changing = outer == 1 ? "text" + outer : outer; System.gc(); }
                    }
                } catch (ArrayIndexOutOfBoundsException e) {
                    single *= 1.5f;
                }
            }
            lock.notify();
        }
        return small + " " + wide + " " + real + " " + cells[3] + " " + changing + " " + Thread.holdsLock(lock);
    }

    static String pending(int kind) {
        return new StringBuilder("pending ").append(1.5 * kind + (7L * kind - switch (kind) {
            case 0 -> 0;
            default -> { int sum = 0; for (int i = 0; i < 80_000; i++) sum += i % 7; System.gc(); yield sum; }
        })).toString();
    }

    static long nested(int depth) {
        long sum = depth;
        search:
        for (int i = 0; i < 300; i++) {
            int j = 0;
            do {
                if ((i ^ j) == 77) continue search;
                if (i * j > 40_000) break search;
                if (depth > 0 && i == 200 && j == 3) sum += nested(depth - 1);
                sum += i ^ j;
            } while (++j < i);
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(locked(new Object(), (byte) -3, 0.1f, 1L << 50));
        System.out.println(pending(2) + " " + nested(2));
    }
}
