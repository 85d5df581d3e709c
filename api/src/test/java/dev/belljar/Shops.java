package dev.belljar;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A shop that is deployed with the wrong libraries and a careless plugin. */
final class Shops {
  private static final Path SOURCES = Repository.resolve("api/src/test/resources/explain");
  private static final Path BUILT = Guests.TEST_CLASSES.resolveSibling("shop jars");

  static final Path OLD = jar("old");
  static final Path NEW = jar("new");
  static final Path APP = jar("app", "-cp", NEW);
  static final Path PLUGIN = jar("plugin", "-cp", APP, SOURCES.resolve("app/Cart.java"));

  private Shops() {}

  private static Path jar(String name, Object... more) {
    List<Object> arguments = new ArrayList<>(List.of(more));
    arguments.addAll(List.of(SOURCES.resolve(name).toFile().listFiles()));
    Jdk.compile(BUILT.resolve(name), arguments);
    Path jar = BUILT.resolve(name + ".jar");
    Jdk.tool("jar", "cf", jar, "-C", BUILT.resolve(name), ".");
    return jar;
  }

  static Isolate start(String scenario, Limits.Builder limits, Path... classPath) {
    Settings settings =
        Settings.builder()
            .classPath(classPath)
            .limits(limits.build())
            .grants(Grants.none().allowRead(PLUGIN))
            .build();
    return Guests.ENGINE.start(Program.mainClass("Shop", scenario, PLUGIN.toString()), settings);
  }

  /** "(Shop.java:12)", for the line that ends in this comment. */
  static String line(String file, String comment) {
    try {
      Path source = SOURCES.resolve(file);
      List<String> lines = Files.readAllLines(source);
      String marked =
          lines.stream().filter(line -> line.endsWith("// " + comment)).findFirst().orElseThrow();
      return "(" + source.getFileName() + ":" + (lines.indexOf(marked) + 1) + ")";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
