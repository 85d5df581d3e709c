// flags: -Xmx64m -XX:+UseSerialGC
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** Pools, collectors, their notifications, and the platform's bean server. */
public class MemoryBeans {
  static byte[] kept;

  public static void main(String[] args) throws Exception {
    MemoryPoolMXBean old = null;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace")) System.out.println(pool.getPeakUsage().getInit());
      if (pool.getType() != MemoryType.HEAP) continue;
      System.out.println(
          pool.getName()
              + " "
              + List.of(pool.getMemoryManagerNames()).stream().sorted().toList()
              + " "
              + pool.isUsageThresholdSupported()
              + " "
              + (pool.getUsage().getInit() > 0));
      if (pool.isUsageThresholdSupported()) old = pool;
    }

    GarbageCollectorMXBean full = ManagementFactory.getGarbageCollectorMXBeans().getLast();
    BlockingQueue<Notification> collections = listenTo(full);
    BlockingQueue<Notification> thresholds = listenTo(ManagementFactory.getMemoryMXBean());
    old.setCollectionUsageThreshold(10 << 20);
    kept = new byte[12 << 20];
    long before = full.getCollectionCount();
    System.gc();
    System.out.println("collections: " + (full.getCollectionCount() - before));
    System.out.println(thresholds.take().getType());
    var info =
        GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
    System.out.println(info.getGcName() + ", " + info.getGcAction() + ", " + info.getGcCause());
    System.out.println(
        "kept: "
            + (info.getGcInfo().getMemoryUsageAfterGc().get(old.getName()).getUsed()
                >= kept.length));

    System.out.println(info.getGcInfo().get("GcThreadCount"));
    System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getInit() > 0);

    kept = null;
    System.gc();
    System.out.println(
        "freed: "
            + (old.getUsage().getUsed() < 12 << 20)
            + ", peak: "
            + (old.getPeakUsage().getUsed() >= 12 << 20));

    var server = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
      for (var attribute : server.getMBeanInfo(name).getAttributes()) {
        try {
          server.getAttribute(name, attribute.getName());
        } catch (RuntimeException e) {
          if (!(e.getCause() instanceof UnsupportedOperationException))
            System.out.println(name + " " + attribute.getName() + ": " + e);
        }
      }
    }
    System.out.println(
        "pid: " + (ManagementFactory.getRuntimeMXBean().getPid() == ProcessHandle.current().pid()));
    System.out.println(
        "classes: " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400));
    System.out.println(
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("ObjectAlignmentInBytes")
            .getValue());
  }

  static BlockingQueue<Notification> listenTo(Object bean) {
    BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
    ((NotificationEmitter) bean)
        .addNotificationListener((notification, _) -> queue.add(notification), null, null);
    return queue;
  }
}
