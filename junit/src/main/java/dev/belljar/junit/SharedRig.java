package dev.belljar.junit;

import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.files.ScratchFolder;
import dev.belljar.grading.guest.Node;
import dev.belljar.grading.room.Room;
import dev.belljar.grading.trial.Libraries;
import dev.belljar.grading.trial.Rig;
import dev.belljar.grading.trial.Subject;
import dev.belljar.grading.trial.TestResult;
import dev.belljar.grading.trial.Unit;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine that all of a JVM's isolated tests share, with the build's class path. */
final class SharedRig {
  /** Surefire adds the jars of these to the JVM, but not to {@code java.class.path}. */
  private static final List<String> RUNNERS =
      List.of(
          "org.junit.platform.launcher.Launcher",
          "org.junit.platform.engine.TestEngine",
          "org.junit.jupiter.engine.JupiterTestEngine");

  private static @Nullable SharedRig shared;

  private final Rig rig;
  private final Subject nothingMore;

  private SharedRig() throws IOException {
    Engine engine = Engine.create();
    Libraries libraries = new Libraries(classPath(), Set.of());
    ScratchFolder empty = ScratchFolder.create();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  engine.close();
                  libraries.close();
                  empty.close();
                }));
    rig =
        new Rig(
            engine,
            new Room(() -> {}),
            libraries,
            Limits.defaults(),
            Grants.none(),
            /* seeds= */ 0,
            null);
    nothingMore = new Subject(_ -> null, empty.path(), null);
  }

  static synchronized SharedRig shared() throws IOException {
    if (shared == null) shared = new SharedRig();
    return shared;
  }

  private static List<Path> classPath() {
    Set<Path> entries = new LinkedHashSet<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator))
      if (!entry.isEmpty()) entries.add(Path.of(entry).toAbsolutePath());
    for (String name : RUNNERS) {
      try {
        var source = Class.forName(name).getProtectionDomain().getCodeSource();
        entries.add(Path.of(source.getLocation().toURI()));
      } catch (ClassNotFoundException | URISyntaxException outOfSight) {
        // The bundled JUnit stands in.
      }
    }
    return List.copyOf(entries);
  }

  TestResult run(String id, InIsolate wish) throws IOException, InterruptedException {
    Limits limits =
        Limits.builder()
            .cpu(Limits.parseTime(wish.maxCpu()))
            .time(Limits.parseTime(wish.maxTime()))
            .heap(Limits.parseSize(wish.maxHeap()))
            .stack(Limits.parseSize(wish.maxStack()))
            .build();
    Grants grants = Grants.none();
    for (String path : wish.allowRead()) grants = grants.allowRead(Path.of(path));
    Rig own = rig.with(limits, grants, wish.files().isEmpty() ? null : Path.of(wish.files()));
    Node test = new Node(id, "", "", "", /* isTest= */ true, /* isOrdered= */ false);
    TestResult result = Unit.in(own, nothingMore, List.of(test)).getFirst().run().get(id);
    if (result == null) throw new IllegalStateException("JUnit did not find " + id + " again");
    return result;
  }
}
