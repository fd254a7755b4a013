// A program's first finalizable object is made while it holds the locks that making a thread can need.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

@SuppressWarnings({"deprecation", "removal"})
public class FirstFinalizerUnderLocks {
    static final CountDownLatch FINALIZED = new CountDownLatch(1);

    @Override
    protected void finalize() {
        FINALIZED.countDown();
    }

    public static void main(String[] args) throws InterruptedException {
        synchronized (Thread.class) {
            synchronized (Thread.currentThread().getThreadGroup().getParent()) {
                new FirstFinalizerUnderLocks();
            }
        }
        do {
            System.gc();
        } while (!FINALIZED.await(20, TimeUnit.MILLISECONDS));
        System.out.println("finalized");
    }
}
