// The management beans and Runtime queries that benchmarks use give plausible figures.
// flags: -Xmx64m -Dmarker=set
import java.lang.management.*;

public class Management {
    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) count += collector.getCollectionCount();
        return count;
    }

    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        long before = collections();
        byte[] held = new byte[8 << 20];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println((collections() > before) + " " + (heap.getUsed() >= held.length) + " " + (heap.getUsed() <= heap.getCommitted()));
        System.out.println((runtime.totalMemory() - runtime.freeMemory() >= held.length) + " " + (runtime.maxMemory() <= 64 << 20));
        java.lang.ref.Reference.reachabilityFence(held);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long cpuTime = threads.getCurrentThreadCpuTime();
        while (threads.getCurrentThreadCpuTime() == cpuTime) Thread.onSpinWait();
        System.out.println((cpuTime > 0) + " " + (threads.getCurrentThreadUserTime() >= 0) + " " + (threads.getThreadCount() >= 1));
        RuntimeMXBean vm = ManagementFactory.getRuntimeMXBean();
        System.out.println((vm.getUptime() >= 0) + " " + (vm.getStartTime() > 0) + " " + vm.getInputArguments().contains("-Dmarker=set"));
        System.out.println(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() == runtime.availableProcessors());
    }
}
