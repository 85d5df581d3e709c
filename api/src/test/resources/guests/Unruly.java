import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.math.BigInteger;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Passes a limit or resists a kill, in the way that the argument names. */
public class Unruly {
  static final List<Object> HOARD = new ArrayList<>();
  static volatile long sink;
  static int runs;

  public static void main(String[] args) throws Throwable {
    System.setProperty("left", "behind" + runs++);
    try {
      Unruly.class.getDeclaredMethod(args[0]).invoke(null);
    } catch (java.lang.reflect.InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static void spin() {
    while (true) {}
  }

  static void hugeReads() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(16 << 20);
    FileChannel random = new FileInputStream("/dev/urandom").getChannel();
    while (true) random.read(buffer.clear());
  }

  static void tortuousPaths() throws IOException {
    File deep = new File(System.getProperty("java.io.tmpdir") + "/a".repeat(200));
    deep.mkdirs();
    while (true) new File(deep + "/../a".repeat(60) + "/b".repeat(1500)).getCanonicalPath();
  }

  static void fillBacklog() throws IOException {
    var address = UnixDomainSocketAddress.of(System.getProperty("java.io.tmpdir") + "/socket");
    HOARD.add(ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 4096));
    while (true) SocketChannel.open(address).close();
  }

  static void select() throws IOException {
    Selector.open().select();
  }

  /** The JDK would refuse a second lock, so it is made to forget the first. */
  static void awaitFileLock() throws Exception {
    Path file = Files.createTempFile("lock", null);
    FileChannel first = new FileOutputStream(file.toFile()).getChannel();
    var lock = first.lock();
    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    var unsafe = (sun.misc.Unsafe) field.get(null);
    unsafe.putLong(
        lock,
        unsafe.objectFieldOffset(java.nio.channels.FileLock.class.getDeclaredField("position")),
        Long.MAX_VALUE);
    HOARD.add(first);
    new FileOutputStream(file.toFile()).getChannel().lock(0, 1, false);
  }

  static ByteBuffer cutOffMapping() throws IOException {
    try (var file = new RandomAccessFile(Files.createTempFile("mapped", null).toFile(), "rw")) {
      ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
      mapped.put(4096, (byte) 1);
      file.setLength(0);
      return mapped;
    }
  }

  static void touchCutOffMapping() throws Exception {
    ByteBuffer mapped = cutOffMapping();
    try {
      mapped.put(4096, (byte) 2);
    } catch (InternalError e) {
      System.out.println("caught");
    }
  }

  static void churnCutOffMapping() throws Exception {
    ByteBuffer cut = cutOffMapping();
    ByteBuffer whole = ByteBuffer.allocateDirect(1 << 20);
    long start = System.nanoTime();
    while (true) {
      ByteBuffer target = System.nanoTime() - start < 500_000_000 ? whole : cut;
      for (int i = 0; i < 1 << 20; i += 8) target.putLong(i, target.getLong(i) + i);
    }
  }

  static void countedLoops() {
    long sum = 0;
    for (int i = 0; i < Integer.MAX_VALUE; i++)
      for (int j = 0; j < Integer.MAX_VALUE; j++) sum += j;
    sink = sum;
  }

  static void recursion() {
    sink = fibonacci(100);
  }

  static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  static void catchAll() {
    while (true) {
      try {
        spin();
      } catch (Throwable e) {
        System.out.println("survived");
      }
    }
  }

  static void spinInFinally() {
    try {
      spin();
    } finally {
      System.out.println("survived");
      spin();
    }
  }

  static void overflowForever() {
    try {
      overflowForever();
    } finally {
      overflowForever();
    }
  }

  static class Slow {
    static {
      spin();
    }
  }

  static void spinInInitializer() {
    new Slow();
  }

  static void spinInHook() {
    Runtime.getRuntime().addShutdownHook(new Thread(Unruly::spin));
    System.exit(0);
  }

  static void spinInHandler() {
    Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> spin());
    throw new IllegalStateException();
  }

  static void spinOnManyThreads() throws Exception {
    for (int i = 0; i < 6; i++) new Thread(Unruly::spin).start();
    sleep();
  }

  static void spinOnShortThreads() throws Exception {
    while (true) {
      Thread thread = new Thread(() -> sink = fibonacci(24));
      thread.start();
      thread.join();
    }
  }

  static void backtrack() {
    Pattern.matches("(.*a){40}b", "a".repeat(80));
  }

  static void hugePower() {
    BigInteger.valueOf(3).pow(50_000_000).toString();
  }

  static void hugeCopies() {
    byte[] bytes = new byte[12 << 20];
    while (true) {
      System.arraycopy(bytes, 0, bytes, 1, bytes.length - 1);
      Arrays.fill(bytes, (byte) 1);
    }
  }

  static void collect() {
    while (true) System.gc();
  }

  static void catchOutOfMemory() {
    while (true) {
      try {
        fillHeap();
      } catch (OutOfMemoryError e) {
        sink++;
      }
    }
  }

  static void sleep() {
    while (true) {
      try {
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException e) {
        System.out.println("survived");
      }
    }
  }

  static void park() {
    while (true) LockSupport.park();
  }

  static synchronized void await() throws Exception {
    Unruly.class.wait();
  }

  static void deadlock() {
    Object a = new Object();
    Object b = new Object();
    CountDownLatch both = new CountDownLatch(2);
    new Thread(() -> lock(a, b, both)).start();
    lock(b, a, both);
  }

  static void lock(Object first, Object second, CountDownLatch both) {
    synchronized (first) {
      both.countDown();
      while (both.getCount() > 0) Thread.yield();
      synchronized (second) {
        System.out.println("survived");
      }
    }
  }

  static class Stuck {
    static {
      new Thread(Unruly::awaitInitializer).start();
      sleep();
    }
  }

  static void awaitInitializer() {
    new Stuck();
  }

  static void read() throws IOException {
    System.in.read();
  }

  static void outliveMain() {
    new Thread(Unruly::sleep).start();
  }

  static void flood() {
    while (true) System.out.println("a line");
  }

  static void floodErrors() {
    while (true) new Exception().printStackTrace();
  }

  static void fillHeap() {
    while (true) HOARD.add(new long[1024]);
  }

  static void hugeArray() {
    HOARD.add(new long[Integer.MAX_VALUE - 100]);
  }

  static void fillDirectMemory() {
    while (true) HOARD.add(ByteBuffer.allocateDirect(1 << 20));
  }

  static void internStrings() {
    for (int i = 0; ; i++) HOARD.add(Integer.toString(i).repeat(20).intern());
  }

  static void defineClasses() throws IOException {
    byte[] bytes;
    try (InputStream in = Unruly.class.getResourceAsStream("Unruly.class")) {
      bytes = in.readAllBytes();
    }
    class Loader extends ClassLoader {
      Class<?> define() {
        return defineClass("Unruly", bytes, 0, bytes.length);
      }
    }
    while (true) HOARD.add(new Loader().define());
  }

  static void makeArrayClasses() throws Exception {
    var root =
        java.nio.file.FileSystems.getFileSystem(java.net.URI.create("jrt:/"))
            .getPath("/modules/java.base/java/util");
    for (var file : Files.list(root).toList()) {
      if (!file.toString().endsWith(".class")) continue;
      Class<?> type =
          Class.forName(
              "java.util." + file.getFileName().toString().replace(".class", ""), false, null);
      for (int i = 0; i < 255; i++) type = type.arrayType();
    }
  }

  static void defineModules() {
    for (int i = 0; ; i++) {
      ClassLoader loader = new ClassLoader() {};
      HOARD.add(
          java.lang.reflect.Proxy.newProxyInstance(
              loader, new Class<?>[] {Runnable.class}, (p, m, a) -> null));
    }
  }

  static void passHugeString() throws Exception {
    Class.forName("x".repeat(3 << 20));
  }

  static void startThreads() {
    for (int i = 1; ; i++) {
      Thread.ofPlatform().daemon().start(Unruly::sleep);
      System.out.println(i);
    }
  }

  static void recurse() {
    recurse();
  }

  static void hugeStack() throws Throwable {
    Throwable[] thrown = {null};
    Thread thread = new Thread(null, Unruly::recurse, "deep", Long.MAX_VALUE);
    thread.setUncaughtExceptionHandler((t, e) -> thrown[0] = e);
    thread.start();
    thread.join();
    throw thrown[0];
  }

  static void holdMonitors() {
    new Thread(null, Unruly::holdAnother, "deep", 32 << 20).start();
  }

  /** A lock on an object that has a hash needs a record on the host. */
  static void holdAnother() {
    Object lock = new Object();
    synchronized (lock) {
      lock.hashCode();
      holdAnother();
    }
  }

  static void openFiles() throws IOException {
    var file = Files.createTempFile("open", null).toFile();
    while (true) HOARD.add(new FileOutputStream(file));
  }

  static void fillDisk() throws IOException {
    try (var out = Files.newOutputStream(Files.createTempFile("full", null))) {
      while (true) out.write(new byte[1 << 16]);
    }
  }

  static void exit() {
    new Thread(Unruly::spin).start();
    System.exit(3);
  }

  static void halt() {
    Runtime.getRuntime().addShutdownHook(new Thread(Unruly::spin));
    Runtime.getRuntime().halt(4);
  }
}
