import java.lang.ref.Cleaner;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Does what its first argument names, as a preparation or as a job. */
public class Tenant {
  static String history = "";
  static SecureRandom secure;
  static Cleaner cleaner;
  static Object kept;

  record Pair(int first, String second) {}

  static class Lazy {
    static {
      System.out.println("initialised");
    }
  }

  static class Finalized {
    final CountDownLatch done;

    Finalized(CountDownLatch done) {
      this.done = done;
    }

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
      done.countDown();
    }
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "mark" -> mark(args[1]);
      case "draw" -> draw();
      case "clean" -> clean();
      case "link" -> link();
      case "heat" -> System.out.println(heat(Tenant::first) + heat(Tenant::second));
      case "throw" -> throw new IllegalStateException("unprepared");
      case "exit" -> System.exit(3);
      case "open" -> kept = new java.io.FileInputStream(args[1]);
      case "read" -> System.out.println(Tenant.class.getResourceAsStream("Tenant.class").read());
      case "linger" -> new Thread(Tenant::sleep, "lingerer").start();
      default -> System.out.println("Hello");
    }
  }

  static void mark(String name) {
    history += name;
    System.setProperty("history", System.getProperty("history", "") + name);
    String fresh = new StringBuilder("inter").append("ned-by-a-tenant").toString();
    kept = fresh.intern();
    System.out.println(history + " " + System.getProperty("history") + " " + (kept == fresh));
    System.out.println(Locale.getDefault().getVariant() + System.getenv("WHO"));
    Locale.setDefault(Locale.of("en", "US", name));
  }

  static void draw() throws Exception {
    if (secure == null) secure = SecureRandom.getInstance("SHA1PRNG");
    List<Integer> deck = new ArrayList<>();
    for (int i = 0; i < 30; i++) deck.add(i);
    Collections.shuffle(deck);
    System.out.println(deck);
    System.out.println(Math.random());
    System.out.println(StrictMath.random());
    System.out.println(new Random().nextLong());
    System.out.println(new SplittableRandom().nextLong());
    System.out.println(ThreadLocalRandom.current().nextLong());
    System.out.println(secure.nextLong());
    System.out.println(java.util.UUID.randomUUID());
  }

  static void clean() throws InterruptedException {
    if (cleaner == null) cleaner = Cleaner.create();
    CountDownLatch done = new CountDownLatch(2);
    cleaner.register(new Finalized(done), done::countDown);
    while (!done.await(5, TimeUnit.MILLISECONDS)) System.gc();
    System.out.println("cleaned");
  }

  static void link() {
    IntUnaryOperator twice = x -> 2 * x;
    Pair[][] pairs = {{new Pair(twice.applyAsInt(2), "b")}};
    System.out.println("pairs: " + Arrays.deepToString(pairs));
    new Lazy();
  }

  static int heat(IntUnaryOperator step) {
    return IntStream.range(0, 200_000).map(step).sum();
  }

  static int first(int n) {
    return n % 3;
  }

  static int second(int n) {
    return n % 5;
  }

  static void sleep() {
    System.out.println("lingering");
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
