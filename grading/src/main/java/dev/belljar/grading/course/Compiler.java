package dev.belljar.grading.course;

import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Javac;
import dev.belljar.Settings;
import dev.belljar.files.Sources;
import dev.belljar.grading.job.Report;
import dev.belljar.grading.room.Room;
import dev.belljar.grading.trial.TestResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compiles when there is room. */
final class Compiler {
  private final Room room;
  private final Javac javac;

  Compiler(Engine engine, Room room, List<Path> classPath) {
    this.room = room;
    javac =
        engine.javac(Settings.builder().classPath(classPath).limits(room.compilerLimits()).build());
  }

  Compilation compile(Sources sources, Map<String, byte[]> against) throws InterruptedException {
    try (var _ = room.take(room.compilerLimits())) {
      return javac.compile(sources, against);
    }
  }

  void close() {
    javac.close();
  }

  static TestResult failure(Compilation compilation) {
    Report report = Report.notCompiled(compilation);
    return TestResult.notRun(
        "",
        report.verdict(),
        Objects.requireNonNullElse(report.error(), compilation.result().stderr()));
  }
}
