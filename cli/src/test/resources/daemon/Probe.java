import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Locale;
import java.util.TimeZone;

/** Shows what a program gets from its process. The first argument chooses what. */
public class Probe {
  static int runs;

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "surroundings" -> surroundings(args);
      case "identity" -> identity();
      case "seek" -> new FileInputStream(FileDescriptor.in).getChannel().position(3);
      case "cat" -> IO.print(Files.readString(Path.of(args[1])));
      case "run" -> run(Arrays.copyOfRange(args, 1, args.length));
      case "echo" -> IO.print(++runs + " " + args[1] + " " + IO.readln());
      case "exit" -> System.exit(Integer.parseInt(args[1]));
      case "wait" -> await(args);
      case "close" -> {
        System.out.close();
        System.exit(System.in.read());
      }
      case "terminal" -> terminal();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  static void surroundings(String[] args) throws Exception {
    for (String word : args) IO.println(Arrays.toString(word.chars().toArray()));
    for (String name : "user.dir user.home user.name native.encoding stdout.encoding a".split(" "))
      IO.println(System.getProperty(name));
    IO.println(Locale.getDefault() + " " + TimeZone.getDefault().getID());
    IO.println(Runtime.getRuntime().availableProcessors() + " " + Runtime.getRuntime().maxMemory());
    IO.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
    Path made = Files.createFile(Path.of("made"));
    IO.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(made)));
    IO.println(new File("made").getCanonicalPath() + " " + new File("made").delete());
    run(
        "sh",
        "-c",
        "pwd; umask; ulimit -f; nice; printf %s \"$BYTES\" | od -c; env | sort | cksum");
  }

  static void identity() throws Exception {
    IO.println(ProcessHandle.current().pid());
    IO.println(new File("/proc/self").getCanonicalFile().getName());
    IO.println(Files.readString(Path.of("/proc/self/stat")).split(" ")[0]);
    run("sh", "-c", "echo $PPID");
    IO.println(ProcessHandle.current().children().count());
    Process child = new ProcessBuilder("cat").start();
    IO.println(
        ProcessHandle.current().children().toList().equals(java.util.List.of(child.toHandle())));
    child.destroy();
    IO.println(child.waitFor() + " " + child.toHandle().isAlive());
  }

  static void run(String... command) throws InterruptedException {
    try {
      IO.println(new ProcessBuilder(command).inheritIO().start().waitFor());
    } catch (IOException e) {
      IO.println(e.getMessage());
    }
  }

  static void await(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook")));
    IO.println(args.length > 1 ? new ProcessBuilder("sleep", args[1]).start().pid() : "ready");
    IO.println(IO.readln());
  }

  static void terminal() throws IOException {
    IO.println("console " + (System.console() != null));
    IO.println("read " + (char) new FileInputStream(FileDescriptor.in).read());
    IO.println("tty " + new BufferedReader(new FileReader("/dev/tty")).readLine());
  }
}
