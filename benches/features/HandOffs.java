// Passes numbers between two threads through a bounded queue, and back through wait and notify. Args: numbers
import java.util.concurrent.ArrayBlockingQueue;

public class HandOffs {
    static final Object TURN = new Object();
    static long sum;
    static int taken;

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        ArrayBlockingQueue<Integer> queue = new ArrayBlockingQueue<>(4);
        Thread consumer = new Thread(() -> {
            try {
                for (int i = 0; i < count; i++) {
                    int number = queue.take();
                    synchronized (TURN) { sum += number; taken++; TURN.notify(); }
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        consumer.start();
        for (int i = 1; i <= count; i++) {
            queue.put(i);
            synchronized (TURN) { while (taken < i - 1) TURN.wait(); }
        }
        consumer.join();
        System.out.println(sum);
    }
}
