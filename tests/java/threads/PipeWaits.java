// A virtual thread and a selector wait for a pipe, until data, an interrupt or a wake-up comes.
// jdk: 21
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class PipeWaits {
    static Thread reader(Pipe pipe) throws InterruptedException {
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                System.out.println(pipe.source().read(ByteBuffer.allocate(8)));
            } catch (Exception e) {
                System.out.println(e);
            }
        });
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Pipe pipe = Pipe.open();
        Thread fed = reader(pipe);
        pipe.sink().write(ByteBuffer.allocate(3));
        fed.join();
        Thread interrupted = reader(pipe);
        interrupted.interrupt();
        interrupted.join();

        pipe = Pipe.open();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            System.out.println(selector.select(5) + " " + selector.wakeup().select());
            pipe.sink().write(ByteBuffer.allocate(1));
            System.out.println(selector.select());
        }
    }
}
