package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives a real {@code belljar serve} on loopback. The limit on time only guards against hangs. */
@Timeout(600)
class ServeCommandTest {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  @TempDir Path folder;
  private final List<String> lines = new ArrayList<>();
  private Path apps;
  private int port;
  private Process serve;
  private BufferedReader status;

  @BeforeEach
  void prepare() throws IOException {
    apps = Files.createDirectory(folder.resolve("apps"));
    try (ServerSocket probe = new ServerSocket(0, 1, LOOPBACK)) {
      port = probe.getLocalPort();
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (serve == null) return;
    serve.destroy();
    if (!serve.waitFor(Duration.ofMinutes(1))) serve.destroyForcibly();
  }

  @Test
  void aServerIsRedeployedRestartedAndRemoved() throws Exception {
    start("JdkServer");
    redeployUnderLoad("JdkServer", 2);

    write("app.jar", "JdkServer", "broken");
    await("app.jar: did not start: it threw java.lang.IllegalStateException: broken");
    assertEquals("3", get("/"));

    assertEquals("", get("/crash"));
    await("app.jar: version 3 exited with status 9; restart in 100 ms");
    assertEquals("3", get("/"));

    await("app.jar: version 3 deployed");
    Files.delete(apps.resolve("app.jar"));
    await("app.jar: version 3 retired");
    assertThrows(IOException.class, () -> get("/"));
  }

  @Test
  void aBlockingServerFinishesItsConnectionsAndStopsCleanly() throws Exception {
    start("BlockingServer");
    try (Socket early = new Socket(LOOPBACK, port)) {
      assertEquals("1", get("/"));
      write("app.jar", "BlockingServer", "2");
      await("app.jar: version 2 deployed");
      assertEquals("2", get("/"));
      assertEquals("1", get(early, "/"));
    }
    await("app.jar: version 1 retired");

    write("other.jar", "BlockingServer", "rival");
    await("other.jar: .* threw java.net.BindException: Address already in use; re.* in 200 ms");

    serve.toHandle().destroy();
    await("app.jar: version 2 retired");
    await("stopped");
    assertEquals(143, serve.waitFor());
    assertEquals(List.of("hook 1", "hook 2"), serve.inputReader(UTF_8).lines().toList());
  }

  @Test
  void aVersionThatHangsGivesWayToTheNext() throws Exception {
    start("BlockingServer");
    write("app.jar", "BlockingServer", "hanging");
    await("hanging");
    write("app.jar", "BlockingServer", "3");
    await("app.jar: version 2 did not start: a newer version came first");
    await("app.jar: version 3 deployed");
    assertEquals("3", get("/"));
  }

  @Test
  @Tag("long")
  void theJdksServerLosesNoRequestInTwentyRedeploys() throws Exception {
    start("JdkServer");
    redeployUnderLoad("JdkServer", 20);
  }

  @Test
  @Tag("long")
  void tomcatLosesNoRequestInTwentyRedeploys() throws Exception {
    start("TomcatServer");
    redeployUnderLoad("TomcatServer", 20);
  }

  @Test
  void aMissingFolderIsNamed() {
    assertEquals(
        new Outcome(1, "", "belljar: cannot read the folder absent\n"),
        Command.of(Belljar.LAUNCHER, "serve", "-Xmx64m", "absent").in(folder).run());
  }

  private void redeployUnderLoad(String server, int redeploys) throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger requests = new AtomicInteger();
    Callable<Integer> client =
        () -> {
          int newest = 1;
          while (!done.get() && requests.incrementAndGet() < 1_000_000) {
            int version = Integer.parseInt(get("/"));
            assertTrue(version >= newest, version + " answered after " + newest);
            newest = version;
            Thread.sleep(2);
          }
          return newest;
        };
    try (ExecutorService pool = Executors.newCachedThreadPool()) {
      List<Future<Integer>> clients = Stream.generate(() -> pool.submit(client)).limit(4).toList();
      try {
        for (int version = 2; version <= redeploys + 1; version++) {
          write("app.jar", server, Integer.toString(version));
          await("app.jar: version " + version + " deployed");
          await("app.jar: version " + (version - 1) + " retired");
          assertEquals(Integer.toString(version), get("/"));
        }
      } finally {
        done.set(true);
      }
      for (Future<Integer> each : clients) each.get();
    }
    System.out.println(server + ": " + requests + " requests in " + redeploys + " redeploys");
  }

  /** Returns once the first version answers. */
  private void start(String server) throws Exception {
    List<Object> javac = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
    for (String name : List.of(server, "Version"))
      javac.add(Repository.resolve("cli/src/test/resources/servers/" + name + ".java"));
    Jdk.compile(folder.resolve("classes"), javac);
    Files.copy(Belljar.library("tomcat-embed-core"), apps.resolve("tomcat.jar"));
    Files.copy(Belljar.library("tomcat-annotations-api"), apps.resolve("annotations.jar"));
    write("app.jar", server, "1");
    serve =
        Command.of(
                Belljar.LAUNCHER,
                "serve",
                "--allow-net=127.0.0.1:" + port,
                "-Dport=" + port,
                "--drain-time=5m",
                apps)
            .start();
    status = serve.errorReader(UTF_8);
    await("app.jar: version 1 deployed");
    while (!isListening()) Thread.sleep(50);
    assertEquals("1", get("/"));
  }

  private boolean isListening() {
    try (var _ = new Socket(LOOPBACK, port)) {
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  /** Overwrites the jar in place, as cp does. */
  private void write(String name, String server, String version) throws IOException {
    Path classes = folder.resolve("classes");
    Files.writeString(classes.resolve("version"), version);
    String libraries = server.equals("TomcatServer") ? "tomcat.jar annotations.jar" : "";
    Path built =
        Jdk.jar(
            folder.resolve("built.jar"),
            classes,
            "Main-Class: " + server,
            "Class-Path: " + libraries);
    Files.write(apps.resolve(name), Files.readAllBytes(built));
  }

  /** Consumes one status line, which may have come already. */
  private void await(String pattern) throws IOException {
    for (int index = 0; ; index++) {
      if (index == lines.size()) lines.add(status.readLine());
      String line = lines.get(index);
      assertTrue(line != null && index < 1000, () -> "no '" + pattern + "' in " + lines);
      if (line.matches("belljar: " + pattern)) {
        lines.remove(index);
        return;
      }
    }
  }

  /** No client library, since one would hide a lost request by repeating it. */
  private String get(String path) throws IOException {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return get(socket, path);
    }
  }

  private static String get(Socket socket, String path) throws IOException {
    socket.setSoTimeout(120_000);
    socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
    String response = new String(socket.getInputStream().readAllBytes(), UTF_8);
    return response.substring(response.lastIndexOf('\n') + 1);
  }
}
