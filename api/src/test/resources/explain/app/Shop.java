import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Fails in the way that its first argument names. The second is the plugin's jar. */
public class Shop {
  static final List<Order> ORDERS = new ArrayList<>();
  static final CountDownLatch BOTH = new CountDownLatch(2);
  static Counter front;
  static Depot back;

  static class Order {
    final byte[] receipt = new byte[1000];
  }

  record Counter(Object stock) {}

  record Depot(Object stock, List<byte[]> own) {}

  /** For calls from the host. */
  public static class Till implements Runnable {
    @Override
    public void run() {
      Prices.total(1, 2); // call
    }
  }

  static class Voucher extends Coupon {}

  static class Config {
    static final int PORT = Integer.parseInt("\033[2J\neighty"); // initialiser
  }

  static class Hen {
    static final Object EGG = meet() ? new Egg() : null;
  }

  static class Egg {
    static final Object HEN = meet() ? new Hen() : null;
  }

  /** Prefers its own classes, as web containers do. */
  static class PluginLoader extends URLClassLoader {
    PluginLoader(String jar) throws Exception {
      super("plugin", new URL[] {Path.of(jar).toUri().toURL()}, Shop.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      try {
        return findClass(name);
      } catch (ClassNotFoundException e) {
        return super.loadClass(name, resolve);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "supertype" -> System.out.println(new Voucher()); // supertype
      case "forName" ->
          Class.forName("org.example.Driver", true, new PluginLoader(args[1])); // forName
      case "loadClass" -> new PluginLoader(args[1]).loadClass("org.example.Driver"); // loadClass
      case "bootClass" -> Class.forName("Shop", true, null);
      case "Class.cast" -> Cart.class.cast(plugin(args[1]).get()); // Class.cast
      case "asSubclass" -> plugin(args[1]).get().getClass().asSubclass(Cart.class); // asSubclass
      case "share" -> share();
      case "again" -> twice(() -> System.out.println(Coupon.class)); // again
      case "method" -> System.out.println(Prices.total(1, 2)); // method
      case "field" -> new Thread(() -> System.out.println(Prices.rate)).start(); // field
      case "cast" -> System.out.println((Cart) plugin(args[1]).get()); // cast
      case "constraint" -> {
        Checkout.pay(new Cart());
        ((Runnable) plugin(args[1])).run();
      }
      case "initializer" -> twice(() -> System.out.println(Config.PORT));
      case "caught" -> {
        attempt(() -> Prices.total(1, 2));
        throw new IllegalStateException("unrelated");
      }
      case "hoard" -> {
        while (true) ORDERS.add(new Order());
      }
      case "hoardLocally" -> {
        List<long[]> rows = new ArrayList<>();
        while (true) rows.add(new long[1000]); // hoardLocally
      }
      case "redeploy" -> {
        while (true) plugin(args[1]).get();
      }
      case "leak" -> {
        plugin(args[1]).get();
        for (int i = 0; i < 123; i++) ORDERS.add(new Order());
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
      }
      case "flood" -> {
        while (true) System.out.println("sale!"); // flood
      }
      case "locks" -> lockBothWays();
      case "henAndEgg" -> {
        new Thread(Hen::new, "hen").start();
        new Egg();
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  @SuppressWarnings("unchecked")
  static Supplier<Object> plugin(String jar) throws Exception {
    try (PluginLoader loader = new PluginLoader(jar)) {
      Class.forName("Cart", false, loader);
      return (Supplier<Object>) loader.loadClass("Plugin").getConstructor().newInstance();
    }
  }

  /**
   * The first to be found has the shortest path to the stock, but only the second has any of its
   * own.
   */
  static void share() {
    List<byte[]> stock = new ArrayList<>();
    for (int i = 0; i < 8000; i++) stock.add(new byte[1000]);
    front = new Counter(stock);
    back = new Depot(List.of(stock), new ArrayList<>());
    while (true) back.own.add(new byte[1000]);
  }

  static void attempt(Runnable action) {
    try {
      action.run();
    } catch (LinkageError swallowed) {
      // As frameworks do.
    }
  }

  static void twice(Runnable action) {
    attempt(action);
    action.run();
  }

  static void lockBothWays() {
    ReentrantLock till = new ReentrantLock();
    Runnable clerk =
        () -> {
          synchronized (ORDERS) {
            if (meet()) till.lock(); // locks
          }
        };
    new Thread(clerk, "clerk").start();
    till.lock();
    meet();
    synchronized (ORDERS) {
      till.unlock();
    }
  }

  static boolean meet() {
    BOTH.countDown();
    while (BOTH.getCount() > 0) Thread.yield();
    return true;
  }
}
