// Compiled loops see volatile writes and let another thread collect, with their references kept up to date.
// flags: -Xbatch
// compiled: main await awaitPlain
public class SpinLoops {
    static volatile int stage;
    static volatile boolean spinning;
    static String message;
    static boolean isReleased;

    static void await(int wanted) { while (stage < wanted) {} }

    // A race, which ends because onSpinWait is a barrier to the compiler.
    static void awaitPlain() {
        while (!isReleased) Thread.onSpinWait();
    }

    public static void main(String[] args) throws Exception {
        Thread endless = new Thread(() -> { for (int i = 0; i < 1; i *= 2) {} });
        endless.setDaemon(true);
        Thread collector = new Thread(() -> {
            while (!spinning) Thread.yield();
            for (int i = 0; i < 3; i++) System.gc();
            message = "published";
            stage = 1;
        });
        collector.start();
        long[] counts = new long[16];
        long turns = 0;
        while (stage == 0) {
            for (int i = 0; i < counts.length; i++) counts[i]++;
            if (++turns == 20_000) spinning = true;
        }
        System.out.println(message + " " + (counts[0] == turns) + " " + (counts[15] == turns));

        Thread waiter = new Thread(() -> await(2));
        waiter.start();
        endless.start();
        Thread.sleep(30);
        System.gc();
        stage = 2;
        waiter.join();

        isReleased = true;
        for (int i = 0; i < 50_000; i++) awaitPlain();
        isReleased = false;
        Thread spinner = new Thread(SpinLoops::awaitPlain);
        spinner.start();
        Thread.sleep(100);
        isReleased = true;
        spinner.join();
        System.out.println("done");
    }
}
