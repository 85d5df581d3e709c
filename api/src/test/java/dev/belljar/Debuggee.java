package dev.belljar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.attribute.SourceDebugExtensionAttribute;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** One scene of the program {@code Subject}, which waits for a debugger on the loopback address. */
abstract class Debuggee implements AutoCloseable {
  static final Path SOURCE = Repository.resolve("api/src/test/resources/debuggee/Subject.java");
  static final Path CLASSES = compile();
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  /** Only a guard against hangs. */
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));

  private static Path compile() {
    Path classes = Jdk.locationOf(Debuggee.class).resolveSibling("debuggee-classes");
    Jdk.compile(classes, List.of(SOURCE));
    try {
      addSourceMap(classes.resolve("Subject$Shape.class"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return classes;
  }

  /** As if the class had been generated from a template. */
  private static void addSourceMap(Path file) throws IOException {
    String map = "SMAP\nSubject.java\nJava\n*S Template\n*F\n1 größe.tpl\n*L\n1#1,99:1\n*E\n";
    var attribute = SourceDebugExtensionAttribute.of(map.getBytes(UTF_8));
    ClassFile files = ClassFile.of();
    Files.write(
        file,
        files.transformClass(
            files.parse(file), ClassTransform.endHandler(to -> to.with(attribute))));
  }

  abstract int port();

  /** Waits for the end, and returns the exit status and the output. */
  abstract String await() throws InterruptedException;

  @Override
  public abstract void close();

  static Debuggee onHotSpot(String scene) throws IOException {
    String agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0";
    Process process = Jdk.java(agent, "-Xint", "-cp", CLASSES, "Subject", scene).start();
    BufferedReader stdout = process.inputReader(UTF_8);
    int port = Integer.parseInt(stdout.readLine().replaceFirst(".*: ", ""));
    return new Debuggee() {
      @Override
      int port() {
        return port;
      }

      @Override
      String await() throws InterruptedException {
        assertTrue(process.waitFor(PATIENCE));
        return process.exitValue()
            + " "
            + stdout
                .lines()
                .filter(line -> !line.startsWith("Listening"))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
      }

      @Override
      public void close() {
        process.destroyForcibly();
      }
    };
  }

  static Settings.Builder settings() {
    return Settings.builder()
        .classPath(CLASSES)
        .limits(Limits.builder().cpu(PATIENCE).time(PATIENCE).build())
        .debug(ANY_PORT, true);
  }

  /** An isolate as a debuggee. */
  static final class InIsolate extends Debuggee {
    final Isolate isolate;

    InIsolate(Engine engine, Settings.Builder settings, String scene) {
      this(engine.start(Program.mainClass("Subject", scene), settings.build()));
    }

    InIsolate(Isolate isolate) {
      this.isolate = isolate;
    }

    @Override
    int port() {
      return isolate.debugAddress().orElseThrow().getPort();
    }

    @Override
    String await() throws InterruptedException {
      Result result = isolate.await(PATIENCE).orElseThrow();
      assertEquals(Outcome.Exited.class, result.outcome().getClass(), result.toString());
      return ((Outcome.Exited) result.outcome()).status() + " " + result.stdout();
    }

    @Override
    public void close() {
      isolate.close();
      if (isolate.result().orElseThrow().outcome() instanceof Outcome.Crashed crash)
        throw new AssertionError(crash.reason(), crash.cause());
    }
  }
}
