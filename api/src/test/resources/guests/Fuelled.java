import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.*;
import java.util.zip.*;

/** Programs whose fuel is counted. The first argument chooses one. */
public class Fuelled {
  static int count;

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "loop" -> loop(Integer.parseInt(args[1]));
      case "copy" -> copy(Integer.parseInt(args[1]));
      case "mixed" -> mixed();
      case "counter" -> counter();
      case "race" -> race();
      case "zips" -> zips();
      case "sleep" -> sleep();
      case "unused" -> unused();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** An iteration is nine instructions. */
  static void loop(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += i;
  }

  static void copy(int n) {
    int[] array = new int[n];
    System.arraycopy(array, 0, array.clone(), 0, n);
  }

  record Point(int x, int y) {}

  static int dive(int depth) {
    try {
      return dive(depth + 1);
    } catch (StackOverflowError e) {
      return depth;
    }
  }

  static synchronized int risky(int[] values, int i) {
    try {
      return values[i % 5] / (i % 3);
    } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
      return 1;
    }
  }

  static void mixed() throws Exception {
    Map<Object, Integer> map = new HashMap<>();
    StringBuilder text = new StringBuilder();
    long sum = 0;
    for (int i = 0; i < 6000; i++) {
      map.merge(i % 2 == 0 ? new Point(i % 50, i % 7) : "k" + i % 90, 1, Integer::sum);
      map.put(i % 100 == 0 ? new Object() : i % 300, i);
      text.append(i).append(',');
      sum += risky(new int[4], i) + new long[i % 9][2].length;
      sum += (int) Point.class.getMethod("x").invoke(new Point(i, i));
    }
    sum += Arrays.stream(text.toString().split(",")).sorted().mapToInt(String::length).sum();
    System.out.printf("%d %d %d%n", sum, map.size(), dive(0));
  }

  static void unused() {
    Object local = new Object();
    WeakReference<Object> weak = new WeakReference<>(local);
    System.gc();
    System.out.print(weak.refersTo(null));
  }

  static void counter() throws InterruptedException {
    Runnable add =
        () -> {
          for (int i = 0; i < 1000; i++) count++;
        };
    List<Thread> threads = List.of(new Thread(add), new Thread(add));
    threads.forEach(Thread::start);
    for (Thread each : threads) each.join();
    System.out.print(count);
  }

  static void sleep() throws InterruptedException {
    long start = System.nanoTime();
    Thread.sleep(TimeUnit.DAYS.toMillis(3));
    System.out.print(TimeUnit.NANOSECONDS.toHours(System.nanoTime() - start));
  }

  static class Slow {
    static final int VALUE = IntStream.range(0, 2000).sum();
  }

  static void race() throws Exception {
    StringBuffer order = new StringBuffer();
    ReentrantLock lock = new ReentrantLock();
    Set<Object> objects = ConcurrentHashMap.newKeySet();
    try (ExecutorService pool = Executors.newFixedThreadPool(7)) {
      List<Callable<Object>> jobs = new ArrayList<>();
      for (int id = 0; id < 8; id++) {
        int name = id;
        jobs.add(
            () -> {
              for (int i = 0; i < 300; i++) {
                count += Slow.VALUE & 1 | 1;
                if (i % 30 == 0) order.append(name);
                if (i % 100 == 0) Thread.sleep(0, ThreadLocalRandom.current().nextInt(9999));
                lock.lock();
                objects.add(new byte[300]);
                lock.unlock();
              }
              return null;
            });
      }
      FutureTask<Object> last = new FutureTask<>(jobs.removeLast());
      Thread.ofVirtual().start(last);
      for (Future<Object> each : pool.invokeAll(jobs)) each.get();
      last.get();
    }
    Path folder = Files.createTempDirectory("race");
    for (String name : List.of("q", "b", "z", "a")) Files.createFile(folder.resolve(name));
    WeakReference<Object> weak = new WeakReference<>(new Object());
    for (int i = 0; i < 400; i++) objects.contains(new byte[100_000]);
    boolean survived = weak.get() != null;
    System.gc();
    Runnable lambda = () -> {};
    System.out.println(
        Arrays.asList(
            count,
            order,
            objects.iterator().next(),
            lambda,
            Set.of("a", "b", "c", "d", "e"),
            List.of(new Random().nextInt(), Math.random(), UUID.randomUUID()),
            List.of(System.nanoTime(), Instant.now()),
            List.of(folder.toFile().list()),
            List.of(Files.getLastModifiedTime(folder), folder.toFile().lastModified()),
            List.of(folder.hashCode(), folder.toUri().toString().length()),
            Files.list(folder).map(Path::getFileName).toList(),
            IntStream.range(0, 999).parallel().filter(i -> i % 7 == 3).findAny(),
            List.of(survived, weak.get() == null, Runtime.getRuntime().freeMemory()),
            List.of(Runtime.getRuntime().availableProcessors(), dive(0))));
  }

  /** The JDK hashes each open zip file, and these have other inodes in each run. */
  static void zips() throws Exception {
    List<ZipFile> open = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      Path file = Files.createTempFile("some", ".zip");
      try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
        out.putNextEntry(new ZipEntry("x".repeat(1 + i)));
      }
      open.add(new ZipFile(file.toFile()));
    }
    System.out.println(open.size() + " " + Math.random());
  }

  public static void run() {
    while (true) count++;
  }

  /** Tells the host of every thousandth step. */
  public static void count(Runnable host) {
    for (int i = 1; i <= 3000; i++) if (i % 1000 == 0) host.run();
  }
}
