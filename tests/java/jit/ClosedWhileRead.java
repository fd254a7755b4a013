// jdk: 25
// Another thread frees shared memory while a compiled loop uses it, so the test that it is open cannot leave the loop.
// compiled: read write
import java.lang.foreign.*;
import java.util.concurrent.CountDownLatch;

public class ClosedWhileRead {
    static long read(MemorySegment segment, long rounds) {
        long sum = 0;
        for (long i = 0; i < rounds; i++) sum += segment.get(ValueLayout.JAVA_LONG, i * 8 & 0x3fffff8);
        return sum;
    }

    static long write(MemorySegment segment, long rounds) {
        for (long i = 0; i < rounds; i++) segment.set(ValueLayout.JAVA_LONG, i * 8 & 0x3fffff8, i);
        return 0;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 4; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(1 << 26);
            CountDownLatch isHot = new CountDownLatch(1);
            boolean reads = round % 2 == 0;
            Thread user = new Thread(() -> {
                try {
                    for (int call = 0; ; call++) {
                        if (call == 500) isHot.countDown();
                        long rounds = call < 500 ? 100 : Long.MAX_VALUE;
                        if (reads) read(segment, rounds);
                        else write(segment, rounds);
                    }
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            });
            user.start();
            isHot.await();
            Thread.sleep(150);
            arena.close();
            user.join();
        }
    }
}
