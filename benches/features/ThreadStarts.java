// Starts and joins short-lived threads, ten at a time. Args: threads
import java.util.concurrent.atomic.AtomicLong;

public class ThreadStarts {
    public static void main(String[] args) throws InterruptedException {
        AtomicLong sum = new AtomicLong();
        for (int started = 0; started < Integer.parseInt(args[0]); ) {
            Thread[] threads = new Thread[10];
            for (int i = 0; i < threads.length; i++) {
                String name = "worker " + started++;
                (threads[i] = new Thread(() -> sum.addAndGet(name.hashCode()))).start();
            }
            for (Thread thread : threads) thread.join();
        }
        System.out.println(sum);
    }
}
