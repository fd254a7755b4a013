// A loop that compiled code takes over at the very end of the stack keeps its frame's handlers and lock.
// flags: -Xbatch -Xss256k
// compiled: dive spin
public class OverflowAtLoopEntry {
    static final Object LOCK = new Object();
    static int entered, left, loops;

    static void dive() {
        try {
            dive();
        } catch (StackOverflowError e) {
            if (loops++ < 60) {
                spin();
                throw e;
            }
        }
    }

    static void spin() {
        synchronized (LOCK) {
            try {
                entered++;
                for (int i = 0; i < 30_000; i++) if (i % 10_000 == 9999) Thread.holdsLock(LOCK);
            } finally {
                left++;
            }
        }
    }

    public static void main(String[] args) {
        spin();
        for (int round = 0; round < 3; round++) {
            loops = 0;
            dive();
            System.out.println((entered == left) + " " + Thread.holdsLock(LOCK));
        }
    }
}
