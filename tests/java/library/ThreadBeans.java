// ThreadMXBean sees what threads wait for and finds deadlocks; the other beans and ProcessHandle answer.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.*;

public class ThreadBeans {
    static final Phaser bothHold = new Phaser(2);

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(Arrays.toString(threads.findDeadlockedThreads()));
        int daemons = threads.getDaemonThreadCount();
        List<String> monitor = new ArrayList<>();
        Lock lock = new ReentrantLock();
        Thread first = start("first", () -> { synchronized (monitor) { bothHold.arriveAndAwaitAdvance(); lock.lock(); } });
        Thread second = start("second", () -> { lock.lock(); bothHold.arriveAndAwaitAdvance(); synchronized (monitor) { lock.unlock(); } });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(1);
        System.gc();
        System.out.println(threads.findDeadlockedThreads().length + " " + Arrays.toString(threads.findMonitorDeadlockedThreads()) + " "
            + (threads.getDaemonThreadCount() - daemons) + " " + (threads.getPeakThreadCount() >= threads.getThreadCount()));
        for (ThreadInfo info : threads.getThreadInfo(new long[] {first.getId(), second.getId()}, true, true, 1)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.getLockInfo().getClassName() + " "
                + info.getLockOwnerName() + " " + info.getLockedSynchronizers().length + " "
                + info.getStackTrace().length + " " + (threads.getThreadCpuTime(info.getThreadId()) > 0));
        }
        System.out.println(threads.getThreadInfo(1 << 30) + " " + threads.getThreadCpuTime(1 << 30) + " "
            + Arrays.stream(threads.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("main")));
        long allocated = threads.getCurrentThreadAllocatedBytes();
        monitor.add("x".repeat(1 << 20));
        System.out.println(threads.getCurrentThreadAllocatedBytes() - allocated >= 1 << 20);

        long peak = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) peak += pool.getPeakUsage().getUsed();
        }
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println((peak > 0) + " " + (ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0) + " "
            + (system.getProcessCpuTime() > 0) + " " + (system.getTotalMemorySize() > 0) + " " + (system.getProcessCpuLoad() <= 1) + " "
            + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
        ProcessHandle self = ProcessHandle.current();
        System.out.println((self.pid() == ManagementFactory.getRuntimeMXBean().getPid()) + " " + self.isAlive() + " " + self.parent().isPresent() + " "
            + self.info().user().get().equals(System.getProperty("user.name")) + " " + self.info().arguments().isPresent());
        var name = new javax.management.ObjectName(ManagementFactory.RUNTIME_MXBEAN_NAME);
        System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(name, "SpecVersion"));
    }
}
