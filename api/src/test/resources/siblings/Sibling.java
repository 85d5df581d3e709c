import module java.base;

/** Tries something that works only after the same isolate has prepared for it. */
public class Sibling {
  static class Base {}

  /** Missing from the class path. */
  static class Absent extends Base {}

  static class Verified {
    static Base convert(Absent absent) {
      return absent;
    }

    static void run() {}
  }

  public static class Plugin implements Runnable {
    public void run() {
      new BitSet();
    }
  }

  static class Picky extends ClassLoader {
    boolean generous;

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.equals("java.util.BitSet") && !generous) throw new ClassNotFoundException(name);
      return super.loadClass(name, resolve);
    }

    Runnable plugin() throws Exception {
      byte[] bytes = read("Sibling$Plugin.class");
      return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
    }
  }

  static Picky loader;
  static Runnable plugin;

  public static void run() throws Exception {
    loader = new Picky();
    plugin = loader.plugin();
  }

  public static void main(String[] args) throws Throwable {
    if (args.length > 1) prepare(args[0]);
    try {
      // Often enough for the code to be compiled.
      for (int i = 0; i < 50_000; i++) attempt(args[0]);
      IO.print("worked");
    } catch (LinkageError e) {
      IO.print(e.getClass().getSimpleName());
    }
  }

  static void attempt(String what) {
    switch (what) {
      case "verification" -> Verified.run();
      case "access" -> jdk.internal.misc.VM.isBooted();
      default -> plugin.run();
    }
  }

  @SuppressWarnings("removal")
  static void prepare(String what) throws Throwable {
    switch (what) {
      case "verification" -> MethodHandles.lookup().defineClass(read("absent"));
      case "access" -> {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) instance.get(null);
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        var lookup =
            (MethodHandles.Lookup)
                unsafe.getObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
        lookup
            .findVirtual(
                Module.class,
                "implAddExportsToAllUnnamed",
                MethodType.methodType(void.class, String.class))
            .invoke(Object.class.getModule(), "jdk.internal.misc");
      }
      default -> loader.generous = true;
    }
  }

  static byte[] read(String name) throws IOException {
    try (InputStream in = Sibling.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }
}
