// stress: 20000
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.module.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** What the VM asks of loaders and records about them, and the classes that lookups define. */
public class LoaderRules {
  public static class Target {}

  public static class User implements Supplier<Object> {
    @Override
    public Object get() {
      return new Target();
    }
  }

  public static class Template implements Supplier<Object> {
    @Override
    public Object get() {
      Supplier<Object> inner = () -> "lambda of " + Template.class.isHidden();
      return inner.get() + " " + secret;
    }
  }

  private static String secret = "secret";

  /** Defines the classes that it is given, and tells of each call for one of this program's. */
  static class Chatty extends ClassLoader {
    final Set<String> own = new HashSet<>();

    Chatty(Class<?>... classes) {
      super("chatty", LoaderRules.class.getClassLoader());
      for (Class<?> each : classes) own.add(each.getName());
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      if (!name.startsWith("java."))
        System.out.println("  load " + name + ", locked " + Thread.holdsLock(this));
      return own.contains(name) ? define(name, bytesOf(name)) : super.loadClass(name);
    }

    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }

    Class<?> defineRange(byte[] bytes, int offset, int length) {
      return defineClass(null, bytes, offset, length);
    }

    Class<?> defineDirect(byte[] bytes) {
      return defineClass(
          null,
          ByteBuffer.allocateDirect(bytes.length + 1).put((byte) 0).put(bytes).position(1),
          null);
    }

    Class<?> recorded(String name) {
      return findLoadedClass(name);
    }
  }

  static class Answering extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    final Callable<Class<?>> answer;

    Answering(Callable<Class<?>> answer) {
      this.answer = answer;
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      System.out.println("  asked, locked " + Thread.holdsLock(this));
      try {
        return answer.call();
      } catch (Exception e) {
        throw new ClassNotFoundException("refused", e);
      }
    }
  }

  static final String TARGET = "LoaderRules$Target";

  public static void main(String[] args) throws Exception {
    initiating();
    defining();
    circularInParallel();
    names();
    hiddenClasses();
    imageClasses();
    layers();
  }

  static void initiating() throws Exception {
    Chatty loader = new Chatty(User.class);
    Supplier<?> user = instantiate(Class.forName(User.class.getName(), true, loader));
    show("before", () -> loader.recorded(TARGET));
    show("through loadClass", () -> loader.loadClass(TARGET) + " " + loader.recorded(TARGET));
    show("through the VM", () -> user.get().getClass() + " " + loader.recorded(TARGET));
    show("asked only once", () -> Class.forName("[[L" + TARGET + ";", false, loader));
    show("null answer", () -> Class.forName("a.B", false, new Answering(() -> null)));
    show("other name", () -> Class.forName("a.B", false, new Answering(() -> String.class)));
    show(
        "array of a missing class",
        () -> Class.forName("[La.B;", false, new Answering(() -> null)));
    show(
        "recursion",
        () ->
            Class.forName(
                "a.B",
                false,
                new ClassLoader() {
                  @Override
                  public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return Class.forName(name, false, this);
                  }
                }));
    show(
        "two of one name",
        () ->
            (Target)
                Class.forName(TARGET, true, new Chatty(Target.class))
                    .getConstructor()
                    .newInstance());
  }

  static void defining() {
    byte[] bytes = bytesOf(TARGET);
    Chatty loader = new Chatty();
    show("wrong name", () -> loader.define("a.Other", bytes));
    show("bad range", () -> loader.defineRange(bytes, 1, bytes.length).getName().length() > 0);
    show("negative length", () -> loader.defineRange(bytes, 0, -1));
    show("direct buffer", () -> loader.defineDirect(bytes).getClassLoader() == loader);
    show("duplicate", () -> loader.define(TARGET, bytes));
    Chatty initiator = new Chatty();
    show(
        "after initiating",
        () -> Class.forName(TARGET, false, initiator) + " " + initiator.define(TARGET, bytes));
    show("by lookup", () -> MethodHandles.lookup().defineClass(bytes));
    byte[] preview = bytes.clone();
    preview[4] = preview[5] = -1;
    show("preview", () -> new Chatty().define(TARGET, preview));
  }

  /** Each thread holds the lock for one class and needs the other's. */
  static class Circular extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    final java.util.concurrent.Phaser bothLocked =
        new java.util.concurrent.Phaser(2) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            return true;
          }
        };

    @Override
    protected Class<?> findClass(String name) {
      byte[] bytes =
          ClassFile.of()
              .build(
                  ClassDesc.of(name),
                  builder -> builder.withSuperclass(ClassDesc.of(name.equals("A") ? "B" : "A")));
      bothLocked.arriveAndAwaitAdvance();
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  static void circularInParallel() throws InterruptedException {
    Circular loader = new Circular();
    Runnable load =
        () -> {
          try {
            Class.forName(Thread.currentThread().getName(), false, loader);
          } catch (ClassNotFoundException | LinkageError e) {
            System.out.println(e.getClass());
          }
        };
    for (Thread each :
        List.of(
            Thread.ofPlatform().name("A").start(load), Thread.ofPlatform().name("B").start(load)))
      each.join();
  }

  static void names() {
    for (String name :
        List.of(
            "",
            "int",
            "[I",
            "[V",
            "[",
            "[Ljava.lang.String",
            "[Ljava.lang.String;",
            "Ljava.lang.String;",
            "java/lang/String",
            "a..b",
            ".a",
            "a;b",
            "a.Gone",
            "[La.Gone;",
            "[".repeat(256) + "I")) {
      show("forName", () -> Class.forName(name));
      show("boot", () -> Class.forName(name, false, null));
    }
  }

  static void hiddenClasses() throws Exception {
    byte[] bytes = bytesOf(Template.class.getName());
    Lookup lookup = MethodHandles.lookup();
    Class<?> mate =
        lookup.defineHiddenClass(bytes, true, Lookup.ClassOption.NESTMATE).lookupClass();
    Class<?> loner =
        lookup.defineHiddenClass(bytes, false, Lookup.ClassOption.STRONG).lookupClass();
    for (Class<?> type : List.of(mate, loner)) {
      show(
          "hidden",
          () ->
              List.of(
                  type,
                  type.descriptorString(),
                  type.arrayType(),
                  type.getNestHost(),
                  type.getPackageName(),
                  type.getModifiers()));
      show("by name", () -> Class.forName(type.getName()));
      show("run", () -> instantiate(type).get());
    }
    Lookup withData = lookup.defineHiddenClassWithClassData(bytes, List.of("data"), true);
    show("class data", () -> MethodHandles.classDataAt(withData, "_", String.class, 0));
  }

  static void imageClasses() {
    for (String name :
        List.of("java.util.logging.Level", "java.sql.Date", "com.sun.source.tree.Tree")) {
      show(
          "image",
          () -> {
            Class<?> type = Class.forName(name);
            ClassLoader loader = type.getClassLoader();
            return List.of(
                type.getModule(),
                loader == null ? "boot" : loader.getName(),
                type.getPackage(),
                String.valueOf(type.getProtectionDomain().getCodeSource()));
          });
      show(
          "from the platform loader",
          () -> Class.forName(name, false, ClassLoader.getPlatformClassLoader()));
      show("from the boot loader", () -> Class.forName(name, false, null));
    }
    show("unresolved module", () -> Class.forName("jdk.incubator.vector.Vector"));
  }

  /** Moves two classes into modules of their own, which come to see each other step by step. */
  static void layers() throws Exception {
    for (int step = 0; step < 3; step++) {
      Chatty loader = new Chatty();
      ModuleLayer.Controller controller = defineModules(loader, "one", "two");
      Module one = controller.layer().findModule("one").orElseThrow();
      Module two = controller.layer().findModule("two").orElseThrow();
      controller.addExports(one, "one", LoaderRules.class.getModule());
      if (step >= 1) controller.addReads(one, two);
      if (step >= 2) controller.addExports(two, "two", one);
      loader.define(null, relocated(TARGET));
      Class<?> user = loader.define(null, relocated(User.class.getName()));
      show(
          "module",
          () -> instantiate(user).get().getClass().getModule().getDescriptor().toNameAndVersion());
      show("cast", () -> (String) (Object) instantiate(user));
      if (step == 0) show("again", () -> defineModules(loader, "one"));
    }
  }

  /** The new names are as long as the old, so the bytes can be patched in place. */
  static byte[] relocated(String name) {
    String text = new String(bytesOf(name), java.nio.charset.StandardCharsets.ISO_8859_1);
    return text.replace(TARGET, "two/RelocatedClass")
        .replace("LoaderRules$User", "one/RelocatedOne")
        .getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
  }

  static ModuleLayer.Controller defineModules(ClassLoader loader, String... names) {
    Map<String, ModuleReference> references = new HashMap<>();
    for (String name : names) {
      references.put(
          name,
          new ModuleReference(
              ModuleDescriptor.newModule(name).version("1.5").packages(Set.of(name)).build(),
              null) {
            @Override
            public ModuleReader open() {
              throw new UnsupportedOperationException();
            }
          });
    }
    ModuleFinder finder =
        new ModuleFinder() {
          @Override
          public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(references.get(name));
          }

          @Override
          public Set<ModuleReference> findAll() {
            return Set.copyOf(references.values());
          }
        };
    Configuration configuration =
        ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), references.keySet());
    return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), _ -> loader);
  }

  static Supplier<?> instantiate(Class<?> type) throws Exception {
    return (Supplier<?>) type.getConstructor().newInstance();
  }

  static byte[] bytesOf(String name) {
    try (var in = LoaderRules.class.getResourceAsStream(name + ".class")) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void show(String title, Callable<?> action) {
    String result;
    try {
      result = String.valueOf(action.call());
    } catch (Throwable t) {
      result = t + (t.getCause() == null ? "" : ", caused by " + t.getCause());
    }
    System.out.println(title + ": " + result.replaceAll("(0x|@(0x)?)\\p{XDigit}{4,}", "@"));
  }
}
