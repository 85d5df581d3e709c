import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;

/**
 * A guest that the launcher runs once after each build, while the host records its ahead-of-time
 * cache. Each part of Belljar that it reaches starts faster in every later run.
 */
public class Training {
  static final int TRANSFERS = 6000;
  static volatile int rounds;

  record Item(int number, String name) {}

  /** A job of which a batch runs many. */
  public static class Brief {
    public static void main(String[] args) {
      System.out.println(describe(new Item(new Scanner(System.in).nextInt(), "brief")));
    }
  }

  public static void main(String[] args) throws Exception {
    List<Item> kept = new ArrayList<>();
    for (int i = 0; i < 1_000_000; i++) {
      Item item = new Item(i, "item " + i);
      if (i % 100 == 0) kept.add(item);
    }
    System.gc();

    Thread other = new Thread(() -> System.out.println(describe(kept.getLast())));
    other.start();
    other.join();

    Path file = Files.createTempFile("training", ".txt");
    Files.writeString(
        file, kept.stream().limit(3).map(Item::name).collect(Collectors.joining(" ")));
    try (Scanner scanner = new Scanner(file)) {
      System.out.printf("%s %d%n", scanner.next(), scanner.nextInt());
    }
    Files.delete(file);
    transfer();
    reflect(loadFromJar());
    reachSmallNatives();
    compile();

    try {
      Training.class.getDeclaredMethod("describe", Object.class).invoke(null, (Object) null);
    } catch (ReflectiveOperationException expected) {
      expected.printStackTrace();
    }
    // The run takes both ways out: main returns, and the program halts.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
  }

  /** Nearly every real program inflates its classes from jars. */
  static Class<?> loadFromJar() throws Exception {
    Path jar = Files.createTempFile("training", ".jar");
    String entry = Item.class.getName() + ".class";
    try (var out = new JarOutputStream(Files.newOutputStream(jar));
        var in = Training.class.getResourceAsStream(entry)) {
      out.putNextEntry(new JarEntry(entry));
      in.transferTo(out);
    }
    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      return loader.loadClass(Item.class.getName());
    }
  }

  /** What libraries ask about classes as they start. */
  static void reflect(Class<?> type) {
    Object proxy =
        Proxy.newProxyInstance(
            Training.class.getClassLoader(), new Class<?>[] {Runnable.class}, (_, _, _) -> "proxy");
    System.out.println(
        List.of(
            proxy,
            type.getClassLoader().getDefinedPackages().length,
            List.of(type.getRecordComponents()),
            List.of(type.getDeclaredFields()),
            List.of(ArrayList.class.getGenericInterfaces()),
            List.of(Runnable.class.getAnnotations()),
            type.isSealed(),
            ZonedDateTime.now()));
  }

  /** The host opens Belljar's jars at the first class that is not in its cache. */
  static void reachSmallNatives() throws Exception {
    var number = new AtomicLong(Runtime.getRuntime().availableProcessors());
    number.lazySet(number.get() + new AtomicInteger().getAndSet(1));
    var text = new AtomicReference<>("");
    text.set(text.getAndSet("a") + text.compareAndSet("a", "b"));
    var handle = MethodHandles.lookup().findStaticVarHandle(Training.class, "rounds", int.class);
    System.out.println(
        List.of(
            handle.getVolatile(),
            Math.floor(Math.log(Math.abs(number.get()))),
            Math.round(Math.sqrt(Math.multiplyHigh(number.get(), Long.MAX_VALUE))),
            Thread.holdsLock(text),
            StackWalker.getInstance().walk(frames -> frames.count())));
  }

  /** Enough reads and writes for the host to remember that their paths are worth compiling. */
  static void transfer() throws Exception {
    Path file = Files.createTempFile("training", ".bin");
    byte[] block = new byte[2048];
    ByteBuffer direct = ByteBuffer.allocateDirect(block.length);
    try (var stream = new RandomAccessFile(file.toFile(), "rw")) {
      for (int i = 0; i < TRANSFERS; i++) {
        stream.seek(0);
        stream.write(block);
        stream.getChannel().position(0).read(ByteBuffer.wrap(block));
        stream.getChannel().position(0).write(direct.clear());
        stream.seek(0);
        stream.read(block);
      }
    }
    Files.delete(file);

    try (var listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        var client = SocketChannel.open(listener.getLocalSocketAddress());
        var server = listener.accept()) {
      new Thread(
              new FutureTask<>(() -> server.getInputStream().transferTo(server.getOutputStream())))
          .start();
      for (int i = 0; i < TRANSFERS; i++) {
        client.write(direct.clear());
        for (direct.clear(); direct.hasRemaining(); ) client.read(direct);
      }
    } catch (IOException noLoopback) {
      noLoopback.printStackTrace();
    }
  }

  /**
   * A large program, from which the host learns which paths of the interpreter and the compiler are
   * taken.
   */
  static void compile() throws Exception {
    Path folder = Files.createTempDirectory("training");
    String source =
        "class Sample { Object run() { return java.util.List.of(1.5).stream().map(x -> x + \"\"); } }";
    String file = Files.writeString(folder.resolve("Sample.java"), source).toString();
    for (int round = 0; round < 3; round++) {
      ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, file);
    }
  }

  static String describe(Object value) {
    return switch (value) {
      case Item item -> item + " " + item.hashCode();
      default -> value.toString();
    };
  }
}
