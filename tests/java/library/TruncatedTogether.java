// Each thread that reads past the end of a mapped file gets its own error. HotSpot 17 loses most of them.
// jdk: 21
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicIntegerArray;
import static java.nio.file.StandardOpenOption.*;

public class TruncatedTogether {
    static long sum;

    /** Four threads read one missing page, and a fifth, which reads only what is there, must hear nothing of it. */
    static void touchTogether(ByteBuffer mapped) throws InterruptedException {
        AtomicIntegerArray errors = new AtomicIntegerArray(5);
        Thread[] threads = new Thread[errors.length()];
        for (int i = 0; i < threads.length; i++) {
            int index = i, at = i == 0 ? 5 : 600_000;
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    try {
                        sum += mapped.get(at);
                        Thread.sleep(1);
                    } catch (InternalError | InterruptedException e) {
                        errors.incrementAndGet(index);
                    }
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(errors);
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped.bin"), CREATE, READ, WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            file.truncate(100);
            touchTogether(mapped);
        }
    }
}
