package dev.belljar.vm.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two isolates and a process take turns at random operations on files, mappings, locks and links.
 * Each result must be the one that three HotSpot processes get in a folder of their own.
 */
class FileOperationsTest {
  private static final int STEPS = 60;

  /** Links to "." and names with ".." climb out of a seed's folder, but not this far. */
  private static final String DEPTH = "/1/2/3/4/5/6";

  @TempDir Path folder;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  private record Actor(PrintStream commands, BufferedReader results) {
    Actor(OutputStream commands, InputStream results) {
      this(
          new PrintStream(commands, true, StandardCharsets.UTF_8),
          new BufferedReader(new InputStreamReader(results, StandardCharsets.UTF_8)));
    }

    String ask(Object command) throws IOException {
      commands.println(command);
      return results.readLine();
    }
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable resource : resources) resource.close();
  }

  @Test
  void aFewSeeds() throws Exception {
    compare(Integer.getInteger("files.first", 0), Integer.getInteger("files.count", 200));
  }

  @Test
  @Tag("long")
  void tenThousandSeeds() throws Exception {
    compare(0, 10_000);
  }

  private void compare(int first, int count) throws Exception {
    Jdk.compile(folder, List.of(Path.of(getClass().getResource("/host/FileActor.java").toURI())));
    Engine engine = Engines.create(EngineOptions.of(ExecutionMode.MIXED));
    resources.push(engine);
    Snapshot boot = Snapshot.load(engine, Booted.IMAGE);
    resources.push(boot);
    Path ours = Files.createDirectory(folder.toRealPath().resolve("ours"));
    Path theirs = ours.resolveSibling("hers");
    List<Actor> expected = List.of(process(), process(), process());
    List<Actor> actual =
        List.of(
            isolate(boot, HostAccess.builder().allowWrite(ours).maxBytesWritten(1L << 40)),
            isolate(boot, Guest.allGrants()),
            process());
    Set<String> kinds = new TreeSet<>();
    for (int seed = first; seed < first + count; seed++) {
      start(expected, theirs + "/" + seed + DEPTH);
      start(actual, ours + "/" + seed + DEPTH);
      Random random = new Random(seed);
      for (int step = 0; step < STEPS; step++) {
        int actor = random.nextInt(actual.size());
        long operation = random.nextLong();
        String result =
            expected.get(actor).ask(operation).replace(theirs.toString(), ours.toString());
        assertEquals(
            result,
            actual.get(actor).ask(operation),
            "seed " + seed + ", step " + step + ", actor " + actor);
        kinds.add(result.split(":", -1)[0]);
      }
    }
    // The sequences must reach the cases that are hard to get right.
    assertTrue(
        kinds.containsAll(List.of("lock true", "lock false", "java.nio.file.FileSystemException")));
  }

  private static void start(List<Actor> actors, String base) throws IOException {
    Files.createDirectories(Path.of(base));
    for (Actor actor : actors) assertEquals("ready", actor.ask(base));
  }

  private Actor process() throws IOException {
    Process process = Jdk.java("-cp", folder, "FileActor").start();
    resources.push(process::destroyForcibly);
    return new Actor(process.getOutputStream(), process.getInputStream());
  }

  private Actor isolate(Snapshot boot, HostAccess.Builder access) throws IOException {
    Pipe in = Pipe.open();
    Pipe out = Pipe.open();
    resources.addAll(List.of(in.sink(), in.source(), out.sink(), out.source()));
    OutputStream printed = Channels.newOutputStream(out.sink());
    access
        .stdin(Channels.newInputStream(in.source()))
        .stdout(printed)
        .stderr(printed)
        .maxOutput(Long.MAX_VALUE);
    IsolateOptions options =
        IsolateOptions.builder().property("java.class.path", folder.toString()).build();
    resources.push(boot.start(options, access.build(), Program.ofClass("FileActor")));
    return new Actor(Channels.newOutputStream(in.sink()), Channels.newInputStream(out.source()));
  }
}
