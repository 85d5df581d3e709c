import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.concurrent.Executors;

/** Prints all that a restore has to set, and all that the warm-up could have left behind. */
public class Settings {
  public static void main(String[] args) throws Exception {
    for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
      System.out.println(name + "=" + System.getProperty(name));
    }
    System.out.println(System.getenv());
    System.out.println(new File("a").getAbsolutePath() + " " + Path.of("b").toAbsolutePath());
    System.out.println(TimeZone.getDefault().getID());
    System.out.printf("%s %,.2f é%n", Locale.getDefault(), 1234.5);
    System.out.println(System.out.charset() + " " + System.err.charset());
    System.out.println(new String(System.in.readAllBytes()));
    System.out.println(Settings.class.desiredAssertionStatus());
    System.out.println(Object.class.getModule().isOpen("java.util", Settings.class.getModule()));
    System.out.println(ModuleLayer.boot().modules().size());
    System.out.println(ClassLoader.getSystemClassLoader().getDefinedPackages().length);
    System.out.println(Thread.currentThread() + " " + new Thread(() -> {}));
    System.out.println(Executors.defaultThreadFactory().newThread(() -> {}).getName());
    System.out.println(ManagementFactory.getThreadMXBean().getThreadCount());
    TreeSet<String> threads = new TreeSet<>();
    Thread.getAllStackTraces().keySet().forEach(thread -> threads.add(thread.getName()));
    System.out.println(threads);
    try {
      System.out.println(ByteBuffer.allocateDirect(70 << 20).capacity());
    } catch (OutOfMemoryError e) {
      System.out.println("no room");
    }
  }
}
