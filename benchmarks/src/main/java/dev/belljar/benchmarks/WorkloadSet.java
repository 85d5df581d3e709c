package dev.belljar.benchmarks;

import dev.belljar.benchmarks.Workload.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/**
 * Workloads that share a table, a mean and a section of docs/performance.md.
 *
 * @param name what the command and the section's markers call it
 * @param folder where its sources are, relative to the repository or absolute
 * @param members which workloads of the folder belong to it
 * @param seconds for how long each is repeated, unless the command says otherwise
 */
record WorkloadSet(String name, Path folder, Predicate<Workload> members, double seconds) {
  /** The folder of the tuned kernels, and of the class with which every folder times its rounds. */
  static final Path TUNED = Path.of("benchmarks/workloads");

  static final WorkloadSet HELD_OUT = wholeFolder("held-out", Path.of("benchmarks/held-out"));

  static final List<WorkloadSet> ALL =
      List.of(
          ofKind("kernels", Kind.KERNEL, 5),
          wholeFolder("libraries", Path.of("benchmarks/libraries")),
          HELD_OUT,
          ofKind("javac", Kind.PROGRAM, 90),
          ofKind("start-up", Kind.START, 0));

  static WorkloadSet named(String name) {
    for (WorkloadSet set : ALL) {
      if (set.name.equalsIgnoreCase(name)) {
        return set;
      }
    }
    throw new IllegalArgumentException(
        "no set is called " + name + ": choose from " + ALL.stream().map(set -> set.name).toList());
  }

  static WorkloadSet wholeFolder(String name, Path folder) {
    return new WorkloadSet(name, folder, workload -> true, 5);
  }

  private static WorkloadSet ofKind(String name, Kind kind, double seconds) {
    return new WorkloadSet(name, TUNED, workload -> workload.kind() == kind, seconds);
  }
}
