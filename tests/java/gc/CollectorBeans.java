// What a monitoring library learns of a collection: from the bean's last info, and from a notification.
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class CollectorBeans {
    static byte[] garbage;

    static long used(Map<String, MemoryUsage> pools) {
        return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    public static void main(String[] args) throws Exception {
        var beans = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        for (var bean : beans) {
            ((NotificationEmitter) bean).addNotificationListener((notification, handback) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) heard.add(info);
            }, null, null);
        }
        garbage = new byte[20 << 20];
        System.gc();
        var first = heard.take();
        System.out.println(first.getGcAction() + ", kept " + (used(first.getGcInfo().getMemoryUsageAfterGc()) > 20 << 20));

        System.gc();
        GcInfo second = heard.take().getGcInfo();
        System.out.println("later " + (second.getId() > first.getGcInfo().getId())
                + " " + (second.getStartTime() >= first.getGcInfo().getStartTime()) + " " + (second.getDuration() >= 0));

        var bean = beans.stream().filter(it -> it.getName().equals(first.getGcName())).findAny().orElseThrow();
        GcInfo last = bean.getLastGcInfo();
        System.out.println("last " + (last.getId() >= second.getId()) + " " + (last.getId() <= bean.getCollectionCount())
                + " " + (used(last.getMemoryUsageBeforeGc()) > 20 << 20));
    }
}
