package dev.belljar.testing;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.spi.ToolProvider;

/** The JDK that runs the tests. Its HotSpot is the oracle. */
public final class Jdk {
  private Jdk() {}

  /** A {@code java} command, tuned to start quickly. */
  public static Command java(Object... arguments) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Command.of(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1").with(List.of(arguments));
  }

  /**
   * The command for a JVM with the tests' class path, and only the options that an embedder needs.
   */
  public static List<String> embedder(Class<?> mainClass, String... arguments) {
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("java.class.path"),
        mainClass.getName());
    Collections.addAll(command, arguments);
    return command;
  }

  /** Compiles with debug information, in this process. Options may precede the files. */
  public static void compile(Path classes, List<?> sources) {
    List<Object> arguments =
        new ArrayList<>(List.of("-g", "-proc:none", "-encoding", "UTF-8", "-d", classes));
    arguments.addAll(sources);
    tool("javac", arguments.toArray());
  }

  /** The jar or folder that a class of the tests' own class path came from. */
  public static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** Packs a folder of classes, with these lines in the manifest. Returns the jar. */
  public static Path jar(Path jar, Path classes, String... manifest) throws IOException {
    Path lines = Files.write(jar.resolveSibling(jar.getFileName() + ".mf"), List.of(manifest));
    tool("jar", "-cfm", jar, lines, "-C", classes, ".");
    return jar;
  }

  /** Runs a tool such as {@code jar} in this process, and fails the test if it fails. */
  public static void tool(String name, Object... arguments) {
    StringWriter messages = new StringWriter();
    PrintWriter writer = new PrintWriter(messages, true);
    String[] words = List.of(arguments).stream().map(Object::toString).toArray(String[]::new);
    if (ToolProvider.findFirst(name).orElseThrow().run(writer, writer, words) != 0) {
      throw new AssertionError(name + " failed:\n" + messages);
    }
  }
}
