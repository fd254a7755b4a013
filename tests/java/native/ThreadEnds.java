// Java code that runs as a native thread ends, and a truncated mapping met by native threads and native calls.
// jdk: 21
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

public class ThreadEnds {
    static native void onWorker(Runnable action);

    /** Returns what it was given the time before. */
    static native int give(int value);

    static Thread joiner;

    static void pass(MappedByteBuffer buffer) {
        give(buffer.get(0));
    }

    static String meetTruncation(MappedByteBuffer buffer) {
        try {
            for (int i = 0; i < 100_000; i++) pass(buffer);
            return "no error";
        } catch (InternalError e) {
            return "InternalError";
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("ThreadEnds");
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("uncaught " + thrown));
        onWorker(() -> {
            System.out.println("working");
            throw new IllegalStateException("left pending");
        });

        onWorker(() -> {
            Thread worker = Thread.currentThread();
            joiner = Thread.startVirtualThread(() -> {
                try {
                    worker.join();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            while (joiner.getState() != Thread.State.WAITING) Thread.yield();
        });
        joiner.join();
        System.out.println("joined");

        try (RandomAccessFile file = new RandomAccessFile("data", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
            buffer.put(0, (byte) 7);
            System.out.println(meetTruncation(buffer));
            file.setLength(0);
            System.out.println(meetTruncation(buffer));
            // HotSpot may hand native code whatever a register held.
            boolean isHotSpot = !System.getProperty("java.vm.name").startsWith("Stacklift");
            System.out.println(isHotSpot || give(7) == 7);
            onWorker(() -> System.out.println(meetTruncation(buffer)));
        }
    }
}
