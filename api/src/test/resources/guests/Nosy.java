import module java.base;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** Asks about its host, or tries what it has no grant for. */
public class Nosy {
  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "user" ->
          IO.print(System.getProperty("user.name") + " " + System.getProperty("user.home"));
      case "facts" -> facts();
      default -> {
        try {
          attempt(args[0], Path.of(args[1]), Files.createTempFile(null, null));
        } catch (IOException e) {
          IO.print(e.getMessage());
        }
      }
    }
  }

  static void facts() throws IOException {
    Path home = Path.of(System.getProperty("user.home"));
    var owned =
        Files.readAttributes(Files.writeString(home.resolve(".rc"), ""), PosixFileAttributes.class);
    IO.println(home.equals(Path.of(System.getProperty("java.io.tmpdir"))));
    IO.println(System.getProperty("user.name") + " " + owned.owner() + " " + owned.group());
    IO.println(new com.sun.security.auth.module.UnixSystem().getUsername());
    IO.println(System.getenv() + " " + InetAddress.getLocalHost().getCanonicalHostName());
    IO.println(ProcessHandle.allProcesses().count() + " " + ProcessHandle.current().parent());
    IO.println(
        ProcessHandle.current().info()
            + " "
            + ManagementFactory.getRuntimeMXBean().getInputArguments());
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    IO.println(
        system.getSystemLoadAverage()
            + " "
            + system.getCpuLoad()
            + " "
            + system.getProcessCpuLoad());
    IO.println(system.getTotalMemorySize() == Runtime.getRuntime().maxMemory());
  }

  static void attempt(String how, Path denied, Path own) throws IOException {
    switch (how) {
      case "delete" -> Files.delete(denied);
      case "deleteIfExists" -> Files.deleteIfExists(denied);
      case "copyFrom" -> Files.copy(denied, own, StandardCopyOption.REPLACE_EXISTING);
      case "copyTo" -> Files.copy(own, denied);
      case "pourInto" -> Files.copy(System.in, denied, StandardCopyOption.REPLACE_EXISTING);
      case "moveFrom" -> Files.move(denied, own);
      case "moveTo" -> Files.move(own, denied);
      case "makeFolders" -> Files.createDirectories(denied.resolve("a/b"));
      case "makeTemporary" -> Files.createTempFile(denied, null, null);
      case "touch" -> Files.setLastModifiedTime(denied, FileTime.fromMillis(0));
      case "protect" -> Files.setPosixFilePermissions(denied, Set.of());
      case "link" -> Files.createSymbolicLink(denied, own);
      case "size" -> Files.size(denied);
      case "list" -> Files.list(denied);
      case "walk" -> Files.walk(denied);
      case "check" -> denied.getFileSystem().provider().checkAccess(denied);
      default -> throw new IllegalArgumentException(how);
    }
  }
}
