// Reading or writing a mapped file past its new end is an error that the program can catch, each time.
// The mapping works again once the file has regrown.
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import static java.nio.file.StandardOpenOption.*;

public class TruncatedMapping {
    static long sum;

    static void attempt(Runnable access) throws InterruptedException {
        try {
            access.run();
            // The error may come some time after the access.
            Thread.sleep(10);
            System.out.println("no error");
        } catch (InternalError e) {
            System.out.println("InternalError");
        }
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped.bin"), CREATE, READ, WRITE)) {
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 30);
            mapped.put(5, (byte) 42);
            file.truncate(100);
            attempt(() -> mapped.get(5));
            attempt(() -> mapped.get(500_000));
            attempt(() -> mapped.get(500_000));
            attempt(() -> mapped.putLong(700_000, 1));
            attempt(() -> mapped.get(0, new byte[300_000]));
            attempt(() -> {
                for (int at = 2 << 20; at < 1 << 30; at += 8192) sum += mapped.get(at);
            });
            System.out.println(mapped.get(5));

            MappedByteBuffer copied = file.map(FileChannel.MapMode.PRIVATE, 0, 1 << 20);
            copied.put(6, (byte) 9);
            file.truncate(100);
            attempt(() -> sum += copied.get(300_000) + mapped.get(200_000) + copied.get(100_000));
            file.write(ByteBuffer.wrap(new byte[] {7}), 500_000);
            mapped.put(400_000, (byte) 8);
            ByteBuffer written = ByteBuffer.allocate(1);
            file.read(written, 400_000);
            System.out.println(mapped.get(500_000) + " " + written.get(0)
                    + " " + copied.get(500_000) + " " + copied.get(6));
        }
    }
}
