// StackOverflowError can be caught again and again, unwinds locks, and depends on the thread's stack size.
import java.lang.reflect.InvocationTargetException;

public class StackOverflow {
    static int depth, unwound;

    static long plain(long a, double b) { depth++; return plain(a + 1, b * 2) + a; }
    static int bounded(int n) { return n == 0 ? 0 : 1 + bounded(n - 1); }
    static void reflective() throws Exception { depth++; StackOverflow.class.getDeclaredMethod("reflective").invoke(null); }

    synchronized void locked() {
        depth++;
        try {
            synchronized (new Object()) { locked(); }
        } finally {
            unwound++;
        }
    }

    static int recovering() {
        try {
            return recovering();
        } catch (StackOverflowError e) {
            return bounded(20);
        }
    }

    static void overflow() {
        StackOverflow subject = new StackOverflow();
        for (int round = 0; round < 7; round++) {
            depth = unwound = 0;
            try {
                if (round == 6) reflective();
                if (round % 2 == 0) plain(0, 1); else subject.locked();
            } catch (StackOverflowError e) {
                System.out.println(e + " " + (depth > 100) + " " + (unwound == depth) + " " + Thread.holdsLock(subject));
            } catch (Exception e) {
                System.out.println(e instanceof InvocationTargetException);
            }
        }
        System.out.println(recovering());
    }

    public static void main(String[] args) throws Exception {
        try {
            plain(0, 1);
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[1] + " " + bounded(5000));
        }
        Thread small = new Thread(null, StackOverflow::overflow, "small", 256 << 10);
        small.start();
        small.join();
        Thread large = new Thread(null, () -> System.out.println(bounded(300_000)), "large", 128 << 20);
        large.start();
        large.join();
    }
}
