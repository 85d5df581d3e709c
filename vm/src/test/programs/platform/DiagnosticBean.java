// unrepeatable: management beans
// flags: -XX:+UseSerialGC -Dword=planted -Xmx64m
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import javax.management.ObjectName;

/** The commands by which a program looks into its own VM. */
public class DiagnosticBean {
  static DiagnosticBean kept = new DiagnosticBean();

  static String run(String command, String... arguments) throws Exception {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {arguments},
                new String[] {String[].class.getName()});
  }

  public static void main(String[] args) throws Exception {
    System.out.println(run("threadPrint", "-l").contains("DiagnosticBean.main"));
    System.out.println(
        run("gcClassHistogram")
            .lines()
            .anyMatch(line -> line.matches(".* 1 +\\d+ +DiagnosticBean")));
    System.out.println(run("vmSystemProperties").contains("word=planted"));
    System.out.println(run("vmFlags").contains("-XX:MaxHeapSize=67108864"));
    System.out.println(run("vmClassloaders").contains("app"));
    System.out.println(run("vmUptime").matches("\\d+\\.\\d{3} s\n"));
    System.out.println(run("vmVersion").lines().toList().getLast());
    Path dump = Files.createTempDirectory("dump").resolve("heap.hprof");
    for (int i = 0; i < 2; i++) {
      try {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpHeap(dump.toString(), true);
      } catch (IOException e) {
        System.out.println(e);
      }
    }
    String content = Files.readString(dump, StandardCharsets.ISO_8859_1);
    System.out.println(
        content.substring(0, 18)
            + " "
            + content.contains("DiagnosticBean")
            + " "
            + PosixFilePermissions.toString(Files.getPosixFilePermissions(dump)));
    Files.delete(dump);
    Files.delete(dump.getParent());
    var weak = new WeakReference<>(new Object());
    System.out.println(run("gcRun") + run("gcRunFinalization") + weak.refersTo(null));
    try {
      run("vmUptime", "-nonsense");
    } catch (RuntimeException e) {
      System.out.println(e.getCause().getClass());
    }
  }
}
