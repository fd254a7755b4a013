// wait and notify hand over turns without losing any, time out, and refuse a caller that lacks the monitor.
public class WaitNotify {
    interface Action { void run() throws Exception; }

    static final Object LOCK = new Object();
    static int turn, tickets;
    static long order;

    static void attempt(Action action) {
        try {
            action.run();
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> attempt(action));
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[3];
        for (int t = 0; t < 3; t++) {
            int id = t;
            threads[t] = start(() -> {
                for (int i = 0; i < 100; i++) {
                    synchronized (LOCK) {
                        while (turn % 3 != id) LOCK.wait();
                        order = order * 31 + id;
                        if (++turn == 150) System.gc();
                        LOCK.notifyAll();
                    }
                }
            });
        }
        for (Thread thread : threads) thread.join();
        for (int t = 0; t < 3; t++) threads[t] = start(() -> { synchronized (LOCK) { while (tickets == 0) LOCK.wait(); tickets--; } });
        for (int t = 0; t < 3; t++) synchronized (LOCK) { tickets++; LOCK.notify(); }
        for (Thread thread : threads) thread.join();
        System.out.println(turn + " " + order + " " + tickets);

        attempt(LOCK::wait);
        attempt(LOCK::notify);
        attempt(LOCK::notifyAll);
        attempt(() -> Thread.sleep(-1));
        synchronized (LOCK) {
            attempt(() -> LOCK.wait(-1));
            LOCK.wait(2);
            LOCK.wait(0, 1);
            start(LOCK::notify).join();
        }
    }
}
