// Compiled code keeps locks exclusive when they are nested, joined, hashed or waited on, and publishes whole objects.
// flags: -Xbatch
// compiled: work publish takeTurn SharedObjects$Counter::add*
import java.util.ArrayList;
import java.util.List;

public class SharedObjects {
    static final int THREADS = 4, ROUNDS = 100_000;

    static final class Counter {
        long count, twice;

        synchronized void add() {
            count++;
            twice += 2;
        }

        synchronized boolean isWhole() { return twice == 2 * count; }

        synchronized void addDeeply(int depth) {
            if (depth == 0) add();
            else addDeeply(depth - 1);
        }
    }

    record Frozen(int value, int[] cells, Frozen inner) {}

    static Frozen racy = new Frozen(1, new int[] {1}, new Frozen(-1, null, null));
    static volatile boolean broken;
    static int turn;

    static void work(Counter[] counters, int i) {
        Counter counter = counters[i % counters.length];
        counter.add();
        counter.add();
        synchronized (counter) {
            counter.add();
            if (!counter.isWhole()) broken = true;
        }
        counter.addDeeply(i % 5000 == 0 ? 300 : 2);
    }

    static void publish(int i) {
        Frozen made = new Frozen(i, new int[] {i}, new Frozen(-i, null, null));
        if (i % 3 == 0) racy = made;
        Frozen seen = racy;
        if (seen.cells[0] != seen.value || seen.inner.value != -seen.value) broken = true;
    }

    static void takeTurn(Object lock, int id) throws InterruptedException {
        synchronized (lock) {
            synchronized (lock) {
                while (turn % THREADS != id) lock.wait();
                turn++;
                lock.notifyAll();
            }
        }
        if (Thread.holdsLock(lock)) broken = true;
    }

    public static void main(String[] args) throws InterruptedException {
        Counter[] counters = {new Counter(), new Counter(), new Counter()};
        int hash = counters[1].hashCode();
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < THREADS; t++) {
            int id = t;
            threads.add(new Thread(() -> {
                try {
                    for (int i = 0; i < ROUNDS; i++) {
                        work(counters, i);
                        publish(i);
                        if (i % 500 == 0) takeTurn(lock, id);
                        if (id == 0 && i % 20_000 == 0) System.gc();
                    }
                } catch (InterruptedException e) {
                    broken = true;
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        for (Counter counter : counters) System.out.println(counter.count + " " + counter.twice);
        System.out.println(turn + " " + broken + " " + (hash == counters[1].hashCode()));
    }
}
