package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guests started through the real launcher. */
class RunCommandTest {
  private static final Map<String, String> SOURCES =
      Map.of(
          "module-info", "module app {}",
          "Echo",
              """
              package app;
              public class Echo {
                public static void main(String[] args) throws Exception {
                  System.out.println(String.join("|", args));
                  System.out.println(System.getProperty("word"));
                  System.out.println(Echo.class.getModule().getName());
                  System.out.println(System.getProperty("java.class.path"));
                  System.in.transferTo(System.err);
                  System.exit(args.length);
                }
              }
              """,
          "NoMain", "package app; class NoMain {}",
          "Throws", "package app; class Throws { void main() { throw new Error(\"thrown\"); } }",
          "Variable",
              "package app; class Variable { void main(String[] a) { IO.print(System.getenv(a[0])); } }",
          "Flood",
              "package app; class Flood { void main() { while (true) IO.print(\"x\".repeat(999)); } }",
          "Confined",
              """
              package app;
              import module java.base;
              class Confined {
                void main() throws IOException {
                  try { new FileInputStream("options"); } catch (FileNotFoundException e) { IO.println(e); }
                  try { Files.readString(Path.of("options")); } catch (AccessDeniedException e) { IO.println(e); }
                  IO.println(Files.readString(Files.writeString(Files.createTempFile("a", "b"), "private")));
                  try (var file = new RandomAccessFile("mapped", "rw")) {
                    file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4).put("kept".getBytes());
                  }
                }
              }
              """,
          "Endless",
              """
              package app;
              class Endless {
                public static void main(String[] args) {
                  Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook")));
                  IO.println("started");
                  while (true) try { while (true) {} } catch (Throwable thrown) {}
                }
              }
              """);

  @TempDir static Path folder;

  @BeforeAll
  static void buildApplication() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (Map.Entry<String, String> source : SOURCES.entrySet()) {
      sources.add(Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue()));
    }
    Path classes = folder.resolve("classes");
    Jdk.compile(classes, sources);
    Path lib = Files.createDirectory(folder.resolve("lib"));
    Jdk.tool("jar", "-c", "-f", lib.resolve("app.jar"), "-e", "app.Echo", "-C", classes, ".");
    Jdk.tool("jar", "-c", "-f", folder.resolve("plain.jar"), "-C", classes, "app");
    Files.writeString(
        folder.resolve("options"), "# Comment\r\n-cp classes\r\n\"-Dword=two words\"\r\n");
    Files.writeString(folder.resolve("Script.java"), "void main(String[] a) { IO.println(a[0]); }");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-cp lib/* -Dword=a=b app.Echo --help @options -Xmx1",
        "@options app/Echo one",
        "-jar lib/app.jar one two",
        "-p lib -m app one",
        "-cp classes app.Throws",
        "-cp classes app.NoMain",
        "-cp classes app.Missing",
        "-jar plain.jar",
        "Script.java word"
      })
  void streamsAndStatusAreThoseOfJava(String line) {
    List<String> words = List.of(line.split(" "));
    Outcome expected = Jdk.java().with(words).in(folder).input("from standard input").run();
    assertEquals(expected, Belljar.run().with(words).in(folder).input("from standard input").run());
  }

  @Test
  void aDamagedJarGetsAMessageAndNoTrace() {
    Outcome outcome = Belljar.run("-jar", "options").in(folder).run();
    assertEquals(1, outcome.status());
    assertEquals(1, outcome.stderr().lines().count(), outcome.stderr());
  }

  @Test
  void theEnvironmentNeedsAGrantAndThenIncludesWhatTheHostWasSpared() {
    List<String> words = List.of("-cp", "classes", "app.Variable", "JDK_JAVA_OPTIONS");
    for (Map.Entry<String, String> expected :
        Map.of("-ea", "null", "--allow-all", "-Da='b c'").entrySet()) {
      Command command =
          Belljar.run(expected.getKey()).with(words).variable("JDK_JAVA_OPTIONS", "-Da='b c'");
      assertEquals(new Outcome(0, expected.getValue(), ""), command.in(folder).run());
    }
  }

  @Test
  void aGuestIsToldWhichGrantItLacksAndItsMappingsOutliveIt() throws IOException {
    String reason =
        "Permission denied: needs --allow-read=" + folder.toRealPath().resolve("options");
    List<String> expected =
        List.of(
            "java.io.FileNotFoundException: options (" + reason + ")",
            "java.nio.file.AccessDeniedException: options: " + reason,
            "private");
    Outcome outcome =
        Belljar.run("--allow-write=mapped", "-cp", "classes", "app.Confined").in(folder).run();
    assertEquals(expected, outcome.stdout().lines().toList(), outcome.stderr());
    assertEquals("kept", Files.readString(folder.resolve("mapped")));
  }

  /** In the second case the pipe is full before the guest's first byte, and takes no report. */
  @ParameterizedTest
  @ValueSource(strings = {"exec \"$@\"", "head -c 65536 /dev/zero; exec \"$@\" 2>&1"})
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeThatNobodyReadsDoesNotHoldUpAKill(String script) throws Exception {
    Process process =
        Command.of(
                "sh",
                "-c",
                script,
                "sh",
                Belljar.LAUNCHER,
                "run",
                "--max-time=1s",
                "-cp",
                "classes",
                "app.Flood")
            .in(folder)
            .start();
    try {
      assertEquals(ExitStatus.KILLED, process.waitFor());
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aSocketThatNobodyReadsDoesNotHoldUpAKill() throws IOException {
    try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      String script = "exec \"$@\" > /dev/tcp/127.0.0.1/" + deaf.getLocalPort();
      Outcome outcome =
          Command.of(
                  "bash",
                  "-c",
                  script,
                  "bash",
                  Belljar.LAUNCHER,
                  "run",
                  "--max-time=2s",
                  "-cp",
                  "classes",
                  "app.Flood")
              .in(folder)
              .run();
      assertEquals(ExitStatus.KILLED, outcome.status());
      assertTrue(outcome.stderr().startsWith("belljar: killed"), outcome.stderr());
    }
  }

  @Test
  void theTimeLimitKillsWithoutRunningHooks() {
    Outcome outcome =
        Belljar.run("--max-time=2s", "-cp", "classes", "app.Endless").in(folder).run();
    assertEquals(ExitStatus.KILLED, outcome.status());
    assertFalse(outcome.stdout().contains("hook"));
    assertTrue(
        outcome
            .stderr()
            .matches("belljar: killed: .*time.*\\nbelljar: where (?s).*app.Endless.main.*"),
        outcome.stderr());
  }

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTerminationSignalRunsTheHooks() throws Exception {
    Process process =
        Belljar.run("--max-time=2m", "-cp", "classes", "app.Endless").in(folder).start();
    try (BufferedReader stdout = process.inputReader()) {
      assertEquals("started", stdout.readLine());
      process.toHandle().destroy();
      assertEquals("hook", stdout.readLine());
      assertEquals(128 + 15, process.waitFor());
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void thereCanBeMoreVirtualThreadsThanASystemHasThreads(@TempDir Path classes) {
    Jdk.compile(
        classes, List.of(Repository.resolve("vm/src/test/programs/platform/VirtualThreads.java")));
    List<Object> words = List.of("-cp", classes, "VirtualThreads", 35_000);
    assertEquals(Jdk.java().with(words).run(), Belljar.run("--allow-all").with(words).run());
  }

  @Test
  void javacWritesTheSameClassFilesAsOnHotSpot(@TempDir Path expected, @TempDir Path actual)
      throws IOException {
    Path source = Repository.resolve("vm/src/test/programs/core/RecordsAndEnums.java");
    Jdk.compile(expected, List.of(source));
    Outcome outcome =
        Belljar.run(
                "--allow-all",
                "-m",
                "jdk.compiler/com.sun.tools.javac.Main",
                "-g",
                "-d",
                actual,
                source)
            .run();
    assertEquals(new Outcome(0, "", ""), outcome);
    assertNotNull(contentsOf(expected).get("RecordsAndEnums.class"));
    assertEquals(contentsOf(expected), contentsOf(actual));
  }

  private static Map<String, String> contentsOf(Path classes) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(classes)) {
      for (Path file : files.toList()) {
        contents.put(file.getFileName().toString(), Arrays.toString(Files.readAllBytes(file)));
      }
    }
    return contents;
  }
}
