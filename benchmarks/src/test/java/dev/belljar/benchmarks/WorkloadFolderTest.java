package dev.belljar.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkloadFolderTest {
  private static final Path REPOSITORY = Path.of(System.getProperty("repository.root"));
  private static final Path WORKLOADS = REPOSITORY.resolve("benchmarks/workloads");

  @TempDir Path classes;

  @Test
  void findsKernelsAndWholeProgramsButNoHelpers() throws Exception {
    List<String> names =
        WorkloadFolder.load(WORKLOADS, classes).stream().map(Workload::name).toList();
    assertTrue(
        names.containsAll(List.of("Language.queens", "Threads.locks", "javac", "start-up")),
        names::toString);
    assertTrue(names.stream().noneMatch(name -> name.startsWith("Rounds")), names::toString);
  }

  @Test
  @Tag("long")
  void everyWorkloadGivesHotSpotsChecksum() throws Exception {
    for (Workload workload : WorkloadFolder.load(WORKLOADS, classes)) {
      assertEquals(
          checksum(workload, Jvm.HOTSPOT),
          checksum(workload, Jvm.belljar(REPOSITORY, List.of())),
          workload.name());
    }
  }

  private String checksum(Workload workload, Jvm jvm) throws Exception {
    Result result = workload.measure(jvm, classes, 1);
    return assertInstanceOf(Result.Timed.class, result, workload.name() + ": " + result).checksum();
  }
}
