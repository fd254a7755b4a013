// Compiled code keeps each object that has a finalizer, though nothing else sees it.
// compiled: unseen cloned FinalizedObjects$Base::<init>
import java.util.concurrent.atomic.AtomicInteger;

@SuppressWarnings({"deprecation", "removal"})
public class FinalizedObjects {
    static final int ROUNDS = 20_000;
    static final AtomicInteger FINALIZED = new AtomicInteger();

    static class Base implements Cloneable {
        int value;
        Base(int value) { this.value = value; }
    }
    static final class Counted extends Base {
        Counted(int value) { super(value); }
        Counted copy() throws Exception { return (Counted) clone(); }
        @Override protected void finalize() { FINALIZED.addAndGet(value); }
    }
    // Compiled before any class with a finalizer has used the constructor.
    static int plain(int value) { return new Base(value).value; }
    static int unseen() { return new Counted(1).value; }
    static int cloned() throws Exception { return new Counted(1).copy().value; }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) sum += plain(i);
        for (int i = 0; i < ROUNDS; i++) sum += plain(i) + unseen() + cloned();
        for (int waits = 0; FINALIZED.get() < 3 * ROUNDS && waits < 3000; waits++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println(sum + " " + FINALIZED);
    }
}
