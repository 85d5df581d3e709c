package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Versions;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code belljar run --watch}. The limit on time only guards against hangs. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchTest {
  private static final String PROGRAM =
      """
       public class Subject {
         static int count;
         public static void main(String[] arguments) throws Exception {
           while (System.in.read() >= 0) System.out.println(answer(++count));
         }
      -  static String answer(int count) { return count + Words.old(); }
      +  static String answer(int count) { return count + Words.fresh() + Added.word() + Unused.word(); }
       }
       class Words {
      -  static String old() { return " old"; }
      +  static String fresh() { return " fresh"; }
       }
      +class Added { static String word() { return " added"; } }
       class Unused { static String word() { return " unused"; } }
      """;

  @TempDir Path folder;
  private Versions versions;
  private Process guest;
  private BufferedReader answers;
  private BufferedReader status;

  @BeforeEach
  void compile() throws IOException {
    versions = Versions.compile(folder, PROGRAM);
  }

  @AfterEach
  void stop() {
    if (guest != null) guest.destroyForcibly();
  }

  @Test
  void aFolderIsSwappedWholeOnceItsFilesAreComplete() throws Exception {
    Files.setPosixFilePermissions(
        Files.createDirectory(versions.before().resolve("locked")), Set.of());
    start("-cp", versions.before(), "Subject");
    Map<String, byte[]> classes = Versions.classesIn(versions.after());
    byte[] words = classes.put("Words", Arrays.copyOf(classes.get("Words"), 50));
    for (var each : classes.entrySet())
      Files.write(versions.before().resolve(each.getKey() + ".class"), each.getValue());
    assertStatus("waiting for Words.class: Truncated class file");
    assertEquals("2 old", ask());
    Files.write(versions.before().resolve("Words.class"), words);
    assertStatus("swapped Subject, Words in ");
    assertEquals("3 fresh added unused", ask());

    Path unfit = Versions.compile(folder.resolve("unfit"), " interface Words {}").after();
    Files.write(versions.before().resolve("Words.class"), Versions.classesIn(unfit).get("Words"));
    assertStatus("not swapped: Words: it would become another kind of type");
    assertEquals("4 fresh added unused", ask());
    guest.getOutputStream().close();
    assertEquals(0, guest.waitFor());
  }

  @Test
  void aJarThatIsOverwrittenIsSwappedAndOpenedAgain() throws Exception {
    Path jar = Jdk.jar(folder.resolve("app.jar"), versions.before(), "Main-Class: Subject");
    byte[] next =
        Files.readAllBytes(
            Jdk.jar(folder.resolve("next.jar"), versions.after(), "Main-Class: Subject"));
    start("-jar", jar);
    Files.write(jar, Arrays.copyOf(next, next.length / 2));
    assertStatus("waiting for " + jar);
    Files.write(jar, next);
    assertStatus("swapped Subject, Words in ");
    assertEquals("2 fresh added unused", ask());
  }

  @Test
  void aSourceFileIsCompiledAgain() throws Exception {
    Path source = Files.createDirectory(folder.resolve("source")).resolve("Subject.java");
    Files.copy(versions.before().resolve("Subject.java"), source);
    start(source);
    Files.writeString(source, "class Subject { int broken = true; }");
    assertTrue(status.readLine().contains("Subject.java:1: error: incompatible types"));
    assertEquals("belljar: not swapped: the sources do not compile", nextOwnLine());
    Files.write(source, Files.readAllBytes(versions.after().resolve("Subject.java")));
    assertStatus("swapped Subject, Words in ");
    assertEquals("2 fresh added unused", ask());
  }

  @Test
  void aModuleIsWatched() throws Exception {
    Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module shop {}");
    Versions module =
        Versions.compile(folder.resolve("module"), " package shop;\n" + PROGRAM, descriptor);
    start("-p", module.before(), "-m", "shop/shop.Subject");
    copyClasses(module.after().resolve("shop"), module.before().resolve("shop"));
    assertStatus("swapped shop.Subject, shop.Words in ");
    assertEquals("2 fresh added unused", ask());

    Path extra = Files.writeString(folder.resolve("Extra.java"), "package more; class Extra {}");
    Jdk.compile(module.before(), List.of(extra));
    assertStatus("a restart is needed: more: the package is new to its module");
  }

  @Test
  @Tag("long")
  void aModuleThatFailsToStartIsStillWatched() throws Exception {
    Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module shop {}");
    Versions both =
        Versions.compile(folder.resolve("module"), " package shop;\n" + PROGRAM, descriptor);
    Path module = both.before();
    start("--watch=restart", "-p", module, "-m", "shop/shop.Subject");
    copyClasses(both.after().resolve("shop"), module.resolve("shop"));
    assertStatus("swapped ");
    byte[] main = Files.readAllBytes(module.resolve("shop/Subject.class"));
    Files.delete(module.resolve("shop/Subject.class"));
    assertStatus("restarting: shop.Subject: its file has been deleted");
    assertTrue(nextOwnLine().contains("the next change starts it again"));
    Files.write(module.resolve("shop/Subject.class"), main);
    assertStatus("restarting: the code has changed");
    assertEquals("1 fresh added unused", ask());
  }

  @Test
  void aFrameThatIsOlderThanTheLastSwapIsNamed() throws Exception {
    String program =
        """
         public class Subject {
           public static void main(String[] arguments) throws Exception { loop(); }
           static void loop() throws Exception { while (System.in.read() >= 0) System.out.println("1 old"); }
        -  static int other() { return 1; }
        +  static int other() { return 2; }
         }
        """;
    Versions first = Versions.compile(folder.resolve("first"), program);
    start("-cp", first.before(), "Subject");
    copyClasses(first.after(), first.before());
    assertTrue(status.readLine().matches("belljar: swapped Subject in \\d+ ms"));
    Versions second = Versions.compile(folder.resolve("second"), program.replace("old", "new"));
    copyClasses(second.after(), first.before());
    assertTrue(status.readLine().endsWith("Subject: a thread is still in the old loop"));
  }

  @Test
  void theJarOfAnotherLoaderIsWatched() throws Exception {
    Path host =
        Versions.compile(
                folder.resolve("host"),
"""
 class Host {
   public static void main(String[] jar) throws Exception {
     var loader = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(jar[0]).toURI().toURL()});
     loader.loadClass("Subject").getMethod("main", String[].class).invoke(null, (Object) jar);
   }
 }
""")
            .after();
    Path jar = Jdk.jar(folder.resolve("plugin.jar"), versions.before());
    start("--allow-read=" + jar, "-cp", host, "Host", jar);
    Files.write(jar, Files.readAllBytes(Jdk.jar(folder.resolve("next.jar"), versions.after())));
    assertStatus("swapped Subject, Words in ");
    assertEquals("2 fresh added unused", ask());
  }

  @Test
  void aProgramRestartsOnItsPortOnlyWhenASwapIsNotEnough() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path classes = folder.resolve("server");
    compileServer(classes, "\"a\"", "b");
    guest =
        Belljar.run(
                "--watch=restart", "--allow-net=127.0.0.1:" + port, "-cp", classes, "Server", port)
            .start();
    answers = guest.inputReader(UTF_8);
    status = guest.errorReader(UTF_8);
    assertEquals("listening", answers.readLine());
    assertEquals("ab1", answerAt(port));

    compileServer(classes, "\"a\"", "c");
    assertStatus("swapped Server in ");
    assertEquals("ac2", answerAt(port));

    compileServer(classes, "\"d\"", "c");
    assertStatus("restarting: Server: the static prefix keeps its value");
    assertEquals("hook", answers.readLine());
    assertEquals("dc1", answerAt(port));
    assertStatus("restarted in ");

    Files.writeString(classes.resolve("server.properties"), "new=true");
    assertStatus("restarting: server.properties: it has changed");
    assertStatus("restarted in ");

    compileServer(classes, "\"\".substring(1)", "c");
    assertStatus("restarting: ");
    assertTrue(nextOwnLine().contains("ended with status 1; the next change starts it again"));
    try (Socket waiting = new Socket(InetAddress.getLoopbackAddress(), port)) {
      compileServer(classes, "\"e\"", "c");
      assertEquals("ec1", new String(waiting.getInputStream().readAllBytes(), UTF_8));
    }
    guest.toHandle().destroy();
    assertEquals(128 + 15, guest.waitFor());
  }

  private void compileServer(Path classes, String prefix, String word) throws IOException {
    String source =
        """
        import java.net.*;
        class Server {
          static String prefix = %s;
          static int count;
          static String answer() { return prefix + "%s" + ++count; }
          public static void main(String[] port) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            var server = new ServerSocket(Integer.parseInt(port[0]), 1, InetAddress.getLoopbackAddress());
            System.out.println("listening");
            while (true) try (Socket client = server.accept()) { client.getOutputStream().write(answer().getBytes()); }
          }
        }"""
            .formatted(prefix, word);
    Jdk.compile(classes, List.of(Files.writeString(folder.resolve("Server.java"), source)));
  }

  private static String answerAt(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void anUnknownWayToWatchIsRefused() {
    Outcome outcome = Belljar.run("--watch=often", "Subject").run();
    assertEquals(ExitStatus.BAD_USAGE, outcome.status());
    assertTrue(outcome.stderr().contains("--watch=restart"), outcome.stderr());
  }

  private static void copyClasses(Path from, Path to) throws IOException {
    for (var each : Versions.classesIn(from).entrySet())
      Files.write(to.resolve(each.getKey() + ".class"), each.getValue());
  }

  private void start(Object... program) throws IOException {
    guest = Belljar.run("--watch").with(Arrays.asList(program)).start();
    answers = guest.inputReader(UTF_8);
    status = guest.errorReader(UTF_8);
    assertEquals("1 old", ask());
  }

  private String nextOwnLine() {
    return status.lines().filter(line -> line.startsWith("belljar: ")).findFirst().orElseThrow();
  }

  private String ask() throws IOException {
    guest.getOutputStream().write(0);
    guest.getOutputStream().flush();
    return answers.readLine();
  }

  private void assertStatus(String start) throws IOException {
    String line = status.readLine();
    assertTrue(line.startsWith("belljar: " + start), line);
  }
}
