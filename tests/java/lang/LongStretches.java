// Runs millions of instructions of every family on the smallest stack: a handler that called the next one instead
// of jumping to it would overflow.
// flags: -Xss200k
public class LongStretches {
    interface Step { int next(int value); }

    static class Counter implements Step {
        static long total;
        volatile int seen;
        Object last;
        double mean;

        public int next(int value) { return value * 31 + 7; }

        synchronized void note(Object what) { last = what; seen++; }
    }

    public static void main(String[] args) {
        Counter counter = new Counter();
        Step step = counter;
        Object[] kept = new Object[16];
        byte[] bytes = new byte[16];
        System.gc();
        int value = 1;
        for (int i = 0; i < 300_000; i++) {
            value = step.next(counter.next(value)) >>> 1;
            kept[i & 15] = (i & 1) == 0 ? new int[1] : "text";
            counter.note(kept[i & 15]);
            bytes[i & 15] += (byte) Math.max(value % 7, 3);
            counter.mean += (value % 1000.0 - counter.mean) / (i + 1f) + Math.floor(i * 1e-9);
            switch (value & 1023) {
                case 1 -> Counter.total ^= (long) value << 3;
                case 700 -> Counter.total -= ((String) kept[1]).length();
                default -> Counter.total += kept[0] instanceof int[] ? 1 : 2;
            }
        }
        System.out.println(value + " " + Counter.total + " " + counter.seen + " " + counter.mean + " " + bytes[3]);
    }
}
