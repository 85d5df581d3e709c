// flags: -Xmx64m -XX:MaxMetaspaceSize=16m
// unrepeatable: the exact point at which the room for classes runs out
// What keeps a class loaded, and that nothing else does.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

public class Unloading {
  public static class Plugin implements Supplier<Object> {
    static int calls;

    @Override
    public Object get() {
      calls++;
      return new Throwable();
    }

    public static int calls() {
      return calls;
    }

    public static void callBack(Runnable action) {
      action.run();
    }
  }

  public static class Extension extends Plugin {}

  static class Loader extends ClassLoader {
    Class<?> borrowed;

    Loader() {
      super(null);
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> findClass(String name) {
      return borrowed;
    }
  }

  interface Pin {
    Object of(Class<?> type) throws Throwable;
  }

  static byte[] plugin;
  static Object held;
  static WeakReference<Class<?>> watched;

  static Class<?> fresh() {
    Class<?> type = new Loader().define(plugin);
    watched = new WeakReference<>(type);
    return type;
  }

  static boolean isLoaded() {
    System.gc();
    return !watched.refersTo(null);
  }

  static void check(String label, Pin pin) throws Throwable {
    held = pin.of(fresh());
    System.out.print(label + ": " + isLoaded());
    held = null;
    System.out.println(", then " + isLoaded());
  }

  static Object instance(Class<?> type) throws ReflectiveOperationException {
    return type.getConstructor().newInstance();
  }

  static byte[] read(String name) throws Exception {
    return ClassLoader.getSystemResourceAsStream("Unloading$" + name + ".class").readAllBytes();
  }

  static void defineHidden(ClassOption... options) throws Exception {
    Class<?> type = MethodHandles.lookup().defineHiddenClass(plugin, true, options).lookupClass();
    watched = new WeakReference<>(type);
  }

  public static void main(String[] args) throws Throwable {
    plugin = read("Plugin");
    check("nothing", type -> null);
    check("its name", Class::getName);
    check("an instance", Unloading::instance);
    check("an empty array", type -> Array.newInstance(type, 0, 0));
    check("an array class", Class::arrayType);
    check("its module", Class::getModule);
    check("a method", type -> type.getMethod("get"));
    check("a stack trace", type -> ((Supplier<?>) instance(type)).get());
    check(
        "a subclass in another loader",
        type -> {
          Loader other = new Loader();
          other.borrowed = type;
          Class<?> subclass = other.define(read("Extension"));
          other.borrowed = null;
          return subclass;
        });
    check(
        "an initiating loader",
        type -> {
          Loader other = new Loader();
          other.borrowed = type;
          Class.forName(type.getName(), false, other);
          other.borrowed = null;
          return other;
        });

    ClassLoader loader = fresh().getClassLoader();
    ((Supplier<?>) instance(watched.get())).get();
    int arrayHash = watched.get().arrayType().hashCode();
    System.gc();
    System.out.println("statics stay: " + watched.get().getMethod("calls").invoke(null));
    System.out.println("array class stays: " + (watched.get().arrayType().hashCode() == arrayHash));
    Reference.reachabilityFence(loader);

    defineHidden();
    System.out.println("weak hidden class: " + isLoaded());
    defineHidden(ClassOption.STRONG);
    System.out.println("strong hidden class: " + isLoaded());

    Runnable inside = () -> System.out.println("a frame: " + isLoaded());
    MethodHandles.publicLookup()
        .findStatic(fresh(), "callBack", MethodType.methodType(void.class, Runnable.class))
        .invokeExact(inside);

    // Far more than fit at once. Their ids are used again, by classes of another shape.
    byte[] extension = read("Extension");
    for (int i = 0; i < 12_000; i++) {
      Loader each = new Loader();
      Class<?> type = each.define(plugin);
      if (i % 3 == 0) type = each.define(extension);
      if (i % 50 == 0) held = instance(type);
    }
    System.out.println("dropped many");

    List<Class<?>> kept = new ArrayList<>();
    try {
      while (true) kept.add(fresh());
    } catch (OutOfMemoryError e) {
      kept = null;
      System.gc();
      System.out.println(e.getMessage());
    }
    System.out.println(instance(fresh()).getClass().getName());
  }
}
