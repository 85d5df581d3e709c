import java.lang.reflect.Proxy;

/** Leaks a plugin's loader through a {@code ThreadLocal}, unless the argument is "fixed". */
public class Leak {
  static final ThreadLocal<Object> CURRENT = new ThreadLocal<>();

  static void usePlugin() {
    ClassLoader loader = new ClassLoader("plugin", null) {};
    CURRENT.set(Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (_, _, _) -> null));
  }

  public static void main(String[] args) throws Exception {
    usePlugin();
    if (args.length > 0 && args[0].equals("fixed")) CURRENT.remove();
    System.gc();
    System.out.println("The plugin is no longer in use. Press Enter to end.");
    System.in.read();
  }
}
