// flags: -XX:ActiveProcessorCount=7 -XX:+DisableExplicitGC -XX:MaxJavaStackTraceDepth=5
// flags: -XX:-ShowCodeDetailsInExceptionMessages -XX:AutoBoxCacheMax=1000 -Xmx64m
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.ForkJoinPool;

/** The flags that a program can notice. */
public class VisibleFlags {
  static Throwable from(int depth) {
    return depth == 0 ? new Throwable() : from(depth - 1);
  }

  public static void main(String[] args) {
    var weak = new WeakReference<>(new Object());
    System.gc();
    System.out.println("collected: " + weak.refersTo(null));
    System.out.println(Runtime.getRuntime().availableProcessors());
    System.out.println(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors());
    System.out.println(ForkJoinPool.commonPool().getParallelism());
    System.out.println(from(20).getStackTrace().length);
    System.out.println(Integer.valueOf(1000) == Integer.valueOf(1000));
    try {
      System.out.println(System.getProperty("absent").length());
    } catch (NullPointerException e) {
      System.out.println(e);
    }
    var flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    for (String name :
        List.of(
            "ActiveProcessorCount",
            "DisableExplicitGC",
            "ExitOnOutOfMemoryError",
            "HeapDumpPath",
            "MaxHeapSize"))
      System.out.println(
          flags.getVMOption(name).getValue() + " " + flags.getVMOption(name).getOrigin());
  }
}
