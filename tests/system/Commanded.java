// A hot loop with small, large and empty callees, for the tests in ../compile_commands.rs.
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Commanded {
    record Point(long x, long y) {}

    static void consume(Object unused) {}

    static int small(int x) {
        return x * 3;
    }

    static int round(int x) {
        consume(new Point(x, x));
        return small(x) + x;
    }

    static int repeat(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += round(i);
        return sum;
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 2000; i++) repeat(50);
        long before = threads.getCurrentThreadAllocatedBytes();
        repeat(100_000);
        System.out.println("bytes each: " + Math.round((threads.getCurrentThreadAllocatedBytes() - before) / 100_000.0));
    }
}
