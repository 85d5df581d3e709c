package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A Spring Boot application under {@code --watch=restart}. It prints how long each change took. */
@Tag("long")
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SpringRestartTest {
  private static final Path SAMPLE = Repository.resolve("cli/src/test/resources/spring");

  private record Step(String path, String answer) {}

  private static final List<Step> STEPS =
      List.of(
          new Step("/item", "{\"name\":\"pen\"}"),
          new Step("/endpoint", "added"),
          new Step("/bean", "noon"),
          new Step("/field", "hello"),
          new Step("/item", "{\"name\":\"pen\",\"price\":3}"));

  @TempDir Path folder;
  private String libraries;
  private int port;
  private volatile boolean isDone;

  @Test
  void eachChangeWorksAfterItsCompilationAndNoRequestIsRefused() throws Exception {
    libraries = resolveLibraries();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    compile(0);
    List<String> program =
        List.of(
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            folder.resolve("classes") + ":" + libraries,
            "app.App",
            "--server.address=127.0.0.1",
            "--server.port=" + port,
            "--logging.level.root=warn");
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process hotSpot = start("HotSpot", Command.of(java).with(program));
    hotSpot.destroyForcibly().waitFor();

    String[] grants = {"--allow-net=127.0.0.1:" + port, "--allow-write=" + folder};
    Process guest =
        start("Belljar", Belljar.run("--watch=restart", grants[0], grants[1]).with(program));
    try {
      FutureTask<Integer> client = new FutureTask<>(this::keepAsking);
      Thread.ofPlatform().daemon().start(client);
      for (int step = 1; step < STEPS.size(); step++) {
        compile(step);
        long start = System.nanoTime();
        while (!get(STEPS.get(step).path).endsWith(STEPS.get(step).answer)) Thread.sleep(10);
        print("from the compilation to the new answer of " + STEPS.get(step).path, start);
      }
      isDone = true;
      System.out.println(client.get() + " requests meanwhile");
    } finally {
      guest.destroyForcibly();
    }
  }

  private String resolveLibraries() throws IOException {
    Path list = folder.resolve("libraries");
    Outcome maven =
        Command.of(Repository.resolve("scripts/maven"), "-q", "-f", SAMPLE.resolve("pom.xml"))
            .with(List.of("org.apache.maven.plugins:maven-dependency-plugin:3.9.0:build-classpath"))
            .with(List.of("-Dmdep.outputFile=" + list))
            .run();
    assertEquals(0, maven.status(), maven.stdout());
    return Files.readString(list);
  }

  private void compile(int step) throws IOException {
    List<String> lines =
        Files.readAllLines(SAMPLE.resolve("App.txt")).stream()
            .map(line -> line.charAt(0) <= '0' + step ? line.substring(1) : "")
            .toList();
    Path source = Files.write(folder.resolve("App.java"), lines);
    Jdk.compile(folder.resolve("classes"), List.of("-cp", libraries, source));
  }

  private Process start(String name, Command command) throws Exception {
    long start = System.nanoTime();
    Process process = command.start();
    for (var lines : List.of(process.inputReader(UTF_8), process.errorReader(UTF_8)))
      Thread.ofPlatform().daemon().start(() -> lines.lines().forEach(System.out::println));
    while (true) {
      try {
        assertTrue(get("/item").contains(STEPS.getFirst().answer));
        print("a cold start on " + name + ", to the first answer", start);
        return process;
      } catch (ConnectException notYet) {
        assertTrue(process.isAlive(), name + " has ended");
        Thread.sleep(10);
      }
    }
  }

  private int keepAsking() throws Exception {
    int count = 0;
    for (; !isDone; count++) {
      String answer = get("/item");
      assertEquals("HTTP/1.1 200", answer.substring(0, Math.min(12, answer.length())), answer);
      Thread.sleep(20);
    }
    return count;
  }

  /** Makes one attempt, where a library might try again unseen. */
  private String get(String path) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static void print(String what, long start) {
    System.out.println((System.nanoTime() - start) / 1_000_000 + " ms: " + what);
  }
}
