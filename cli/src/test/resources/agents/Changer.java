import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.JarFile;

/**
 * An agent that changes loaded classes, the JDK's too, and attaches itself if it was not started.
 */
public class Changer {
  static Instrumentation instrumentation;
  static volatile boolean done;
  static volatile String latest;
  static volatile int rounds;

  static class Target {
    static int field;

    static String word() {
      return "word0";
    }

    static void spare() {}
  }

  // Each is moved to a place where only the boot loader looks.
  public static class InAppended {}

  public static class InListed {}

  public static class InLate {}

  record Replacing(String className, String from, String to) implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
      if (!className.equals(name)) return null;
      System.out.println(
          to + " sees " + from + ": " + new String(bytes, ISO_8859_1).contains(from));
      return replace(bytes, from, to);
    }
  }

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void agentmain(String options, Instrumentation given) {
    System.out.println("attached with " + options);
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    if (instrumentation == null) attach();
    System.out.println(
        List.of(
            instrumentation.isRedefineClassesSupported(),
            instrumentation.isRetransformClassesSupported(),
            instrumentation.isNativeMethodPrefixSupported()));
    Runnable lambda = () -> {};
    for (Class<?> type :
        List.of(Target.class, Object.class, int.class, int[].class, lambda.getClass()))
      System.out.println(instrumentation.isModifiableClass(type));
    instrumentation.appendToBootstrapClassLoaderSearch(new JarFile("late.jar"));
    for (String name : List.of("Appended", "Listed", "Late"))
      System.out.println(Class.forName("Changer$In" + name).getClassLoader());
    System.out.println(
        ClassLoader.getPlatformClassLoader().getResource("Changer$InAppended.class") != null);

    new Thread(Changer::spin).start();
    show();
    byte[] original = Changer.class.getResourceAsStream("Changer$Target.class").readAllBytes();
    redefine(replace(original, "word0", "word1"));
    Replacing once = new Replacing("Changer$Target", "word1", "word2");
    Replacing again = new Replacing("Changer$Target", "word2", "word3");
    instrumentation.addTransformer(again, true);
    instrumentation.addTransformer(once, false);
    retransform(Target.class);
    redefine(replace(original, "word0", "word1"));
    instrumentation.removeTransformer(once);
    instrumentation.removeTransformer(again);
    retransform(Target.class);

    redefine(replace(original, "spare", "other"));
    redefine(replace(original, "field", "other"));
    redefine(replace(original, "java/lang/Object", "java/lang/Number"));
    redefine(replace(original, "Changer$Target", "Changer$Tarmac"));
    redefine(Arrays.copyOf(original, 100));
    redefine(replace(original, "\u00b0", "\u00ac"));
    retransform(int[].class);

    Replacing inJdk = new Replacing("java/util/Optional", "Optional.empty", "Optional.blank");
    instrumentation.addTransformer(inJdk, true);
    retransform(Optional.class);
    instrumentation.removeTransformer(inJdk);
    retransform(Optional.class);
    System.out.println(
        Arrays.stream(instrumentation.getAllLoadedClasses())
            .filter(type -> type.getName().equals("Changer$Target"))
            .count());
    instrumentation.addTransformer(
        new Replacing("java/util/OptionalLong", "OptionalLong.empty", "OptionalLong.blank"));
    System.out.println(OptionalLong.empty());
    done = true;
  }

  static void attach() throws Exception {
    VirtualMachine self = VirtualMachine.attach("" + ProcessHandle.current().pid());
    System.out.println(self.getSystemProperties().getProperty("java.class.path"));
    self.loadAgent("changer.jar", "a=b");
    self.detach();
  }

  /** One frame throughout, which is hot by the first change. */
  static void spin() {
    while (!done) {
      latest = Target.word().concat(Optional.empty().toString());
      rounds++;
    }
  }

  static void show() throws InterruptedException {
    for (int start = rounds; rounds - start < 300_000; ) Thread.sleep(1);
    System.out.println(latest);
  }

  static void redefine(byte[] bytes) throws Exception {
    try {
      instrumentation.redefineClasses(new ClassDefinition(Target.class, bytes));
    } catch (UnsupportedOperationException e) {
      // Of a method that is renamed, HotSpot may meet either name first.
      System.out.println(e.toString().replace("delete", "add"));
    } catch (LinkageError e) {
      System.out.println(e.getClass());
    }
    show();
  }

  static void retransform(Class<?> type) throws Exception {
    try {
      instrumentation.retransformClasses(type);
    } catch (UnmodifiableClassException e) {
      System.out.println(e);
    }
    show();
  }

  static byte[] replace(byte[] bytes, String from, String to) {
    return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
  }
}
