// A lazy initialisation that compiled loops take to be over, and that is then needed again.
// flags: -Xbatch -XX:CompileThreshold=20000
// compiled: sum count
public class LateSetUp {
    static final ThreadLocal<int[]> COUNTER = ThreadLocal.withInitial(() -> new int[1]);
    static int[] table;
    static int builds;

    static int[] build() {
        if (++builds == 4) throw new IllegalStateException();
        return new int[] {builds, 2, 3, 4};
    }

    static int[] table() {
        if (table == null) table = build();
        return table;
    }

    static int sum(int rounds, int forgetAt) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += table()[i & 3];
            table = i == forgetAt ? null : table;
        }
        return sum;
    }

    static int count(int rounds) {
        for (int i = 0; i < rounds; i++) COUNTER.get()[0] += i;
        return COUNTER.get()[0];
    }

    public static void main(String[] args) throws InterruptedException {
        long total = 0;
        for (int i = 0; i < 30_000; i++) total += sum(20, -1) + count(20);
        System.out.println(total + " " + sum(20, 7) + " " + sum(20, 3) + " " + builds);
        try {
            sum(20, 11);
        } catch (IllegalStateException e) {
            System.out.println(java.util.Arrays.toString(e.getStackTrace()));
        }
        Thread other = new Thread(() -> System.out.println(count(100)));
        other.start();
        other.join();
        COUNTER.remove();
        System.out.println(count(10));
    }
}
