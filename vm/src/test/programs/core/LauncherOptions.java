// flags: -ea -da:LauncherOptions$Off -Dplain=value -Dempty -Dplain=last=one
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED -Xmx64m

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** What a program sees of its command line, its loaders and its modules. */
public class LauncherOptions {
  static class On {
    static String check() {
      assert false : "checked";
      return "skipped";
    }
  }

  static class Off {
    static String check() {
      assert false : "checked";
      return "skipped";
    }
  }

  public static void main(String[] args) {
    show("assertions on", On::check);
    show("assertions off", Off::check);
    show("system assertions", String.class::desiredAssertionStatus);
    for (String name :
        List.of(
            "plain",
            "empty",
            "sun.java.command",
            "java.specification.version",
            "java.class.version",
            "file.encoding",
            "jdk.module.addopens.0")) show(name, () -> System.getProperty(name));
    show(
        "opened",
        () ->
            List.of(
                String.class.getDeclaredField("value").trySetAccessible(),
                ArrayList.class.getDeclaredField("size").trySetAccessible()));
    show(
        "heap",
        () ->
            Runtime.getRuntime().maxMemory() <= 64 << 20
                && Runtime.getRuntime().maxMemory() > 48 << 20);
    for (Class<?> type :
        List.of(String.class, java.sql.Date.class, javax.tools.Tool.class, LauncherOptions.class))
      show(
          type.getName(),
          () ->
              Arrays.asList(
                  type.getModule().getName(),
                  type.getClassLoader() == null ? null : type.getClassLoader().getName()));
    show("boot layer", () -> ModuleLayer.boot().modules().size());
    show(
        "resource in the image",
        () -> {
          try (InputStream in = Object.class.getResourceAsStream("Object.class")) {
            return HexFormat.of().formatHex(in.readNBytes(8));
          }
        });
    show("service", () -> java.util.spi.ToolProvider.findFirst("jar").isPresent());
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
