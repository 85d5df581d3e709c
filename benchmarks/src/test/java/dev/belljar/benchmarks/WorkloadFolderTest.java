package dev.belljar.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadFolderTest {
  private static final Path REPOSITORY = Path.of(System.getProperty("repository.root"));
  private static final Path WORKLOADS = REPOSITORY.resolve("benchmarks/workloads");

  @TempDir Path classes;

  @Test
  void findsKernelsAndWholeProgramsButNoHelpers() throws Exception {
    List<Workload> workloads = WorkloadFolder.load(WORKLOADS, REPOSITORY, classes);
    List<String> names = workloads.stream().map(Workload::name).toList();
    assertTrue(
        names.containsAll(List.of("Language.queens", "Threads.locks", "javac", "start-up")),
        names::toString);
    assertTrue(names.stream().noneMatch(name -> name.startsWith("Rounds")), names::toString);
    for (String word : List.of("javac", "Compile")) {
      assertEquals(1, workloads.stream().filter(workload -> workload.matches(word)).count(), word);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"workloads", "libraries", "held-out"})
  @Tag("long")
  void everyWorkloadGivesHotSpotsChecksum(String folder) throws Exception {
    for (Workload workload :
        WorkloadFolder.load(WORKLOADS.resolveSibling(folder), REPOSITORY, classes)) {
      assertEquals(
          checksum(workload, Jvm.HOTSPOT),
          checksum(workload, Jvm.belljar(REPOSITORY, List.of())),
          workload.name());
    }
  }

  private String checksum(Workload workload, Jvm jvm) throws Exception {
    Result result = workload.measure(jvm, 1);
    return assertInstanceOf(Result.Timed.class, result, workload.name() + ": " + result).checksum();
  }
}
