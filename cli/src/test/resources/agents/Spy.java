import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;

/** An agent that prints what it sees, and rewrites a word in the program's string literals. */
public class Spy implements ClassFileTransformer {
  private static class LoadedByTheTransformer {
    static boolean wants(String name) {
      return name == null || name.startsWith("demo/") || name.startsWith("Spy");
    }
  }

  private final String from;
  private final String to;

  private Spy(String from, String to) {
    this.from = from;
    this.to = to;
  }

  public static void agentmain(String options, Instrumentation instrumentation) {
    System.out.println("agentmain '" + options + "'");
    instrumentation.addTransformer(new Spy("plain", "later"));
  }

  public static void premain(String options, Instrumentation instrumentation) throws Exception {
    System.out.println("premain " + options);
    if (options == null) inspect(instrumentation);
    else instrumentation.addTransformer(new Spy(options.substring(0, 5), options.substring(6)));
  }

  @Override
  public byte[] transform(
      Module module,
      ClassLoader loader,
      String name,
      Class<?> old,
      ProtectionDomain domain,
      byte[] bytes) {
    if (loader == null || !LoadedByTheTransformer.wants(name)) return null;
    System.out.println(
        List.of(
            to,
            "" + name,
            "" + module.getName(),
            "" + loader.getName(),
            old == null,
            domain != null));
    if ("demo/Main$Spared".equals(name)) throw new IllegalStateException();
    if ("demo/Main$Ruined".equals(name)) return new byte[] {1, 2, 3, 4, 5, 6, 7, 8};
    return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
  }

  private static void inspect(Instrumentation instrumentation) throws Exception {
    ClassLoader loader = Spy.class.getClassLoader();
    for (Class<?> type : List.of(Spy.class, Spy[].class, Object.class, int[].class, int.class)) {
      System.out.println(
          List.of(
              type,
              List.of(instrumentation.getAllLoadedClasses()).contains(type),
              List.of(instrumentation.getInitiatedClasses(loader)).contains(type),
              List.of(instrumentation.getInitiatedClasses(null)).contains(type)));
    }
    System.out.println(instrumentation.getObjectSize(new long[100]));

    Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(Spy.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    System.out.println(String.class.getDeclaredField("value").trySetAccessible());

    System.out.println(loader.getResource("extra.txt") != null);
    instrumentation.appendToSystemClassLoaderSearch(new JarFile("extra.jar"));
    System.out.println(loader.getResource("extra.txt") != null);
  }
}
