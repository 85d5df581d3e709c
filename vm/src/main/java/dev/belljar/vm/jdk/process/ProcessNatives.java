package dev.belljar.vm.jdk.process;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.HostProcesses;
import dev.belljar.vm.host.HostProcesses.Sighting;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.jdk.io.FileMappings;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts child processes, and tells a guest of those that it may see. */
@NativesOf({
  "java/lang/ProcessImpl",
  "java/lang/ProcessHandleImpl",
  "java/lang/ProcessHandleImpl$Info"
})
public final class ProcessNatives {
  private static final int STREAMS = 3;
  private static final int NOT_A_CHILD = -2;
  private static final long NO_PROCESS = -1;
  private static final long ANY_START_TIME = 0;

  private ProcessNatives() {}

  public static List<Class<?>> classes() {
    return List.of(ProcessNatives.class);
  }

  /** These set up signals and read system constants in C. There is nothing to prepare here. */
  @Native(name = {"init", "initNative"})
  static void init() {}

  /** Arguments and variables each arrive as one block of C strings. */
  @Native
  static int forkAndExec(
      GuestThread thread,
      Handle self,
      int mechanism,
      Handle helper,
      Handle program,
      Handle arguments,
      int argumentCount,
      Handle variables,
      int variableCount,
      Handle directory,
      Handle descriptors,
      boolean mergeErrors) {
    Host host = thread.isolate().host();
    List<String> command = new ArrayList<>(strings(program, 1));
    command.addAll(strings(arguments, argumentCount));
    Map<String, String> environment =
        variables.isNull()
            ? host.access().environment()
            : environment(strings(variables, variableCount));
    Path folder =
        directory.isNull() ? host.workingDirectory() : PathBytes.toPath(directory.bytes());
    int[] streams = new int[STREAMS];
    Arrays.setAll(streams, i -> (int) descriptors.element(i));
    long pid;
    try {
      FileMappings.of(thread).synchronizeAll(thread);
      try (var _ = thread.blocking()) {
        pid = host.processes().start(command, environment, folder, streams, mergeErrors);
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
    for (int i = 0; i < STREAMS; i++) {
      descriptors.setElement(i, streams[i]);
    }
    return (int) pid;
  }

  private static List<String> strings(Handle block, int count) {
    List<String> all = Arrays.asList(new String(block.bytes(), PathBytes.ENCODING).split("\0", -1));
    return all.subList(0, Math.clamp(count, 0, all.size()));
  }

  private static Map<String, String> environment(List<String> assignments) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      variables.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return variables;
  }

  @Native
  static int waitForProcessExit0(GuestThread thread, long pid, boolean reap) {
    int status = NOT_A_CHILD;
    try {
      try (var _ = thread.blocking()) {
        status = processes(thread).await(pid, reap).orElse(NOT_A_CHILD);
      }
      FileMappings.of(thread).synchronizeAll(thread);
    } catch (PosixException _) {
      // Either the isolate is ending, or a mapping stays as it was.
    }
    return status;
  }

  /** Isolates are not processes of their own, so each reports the host's. */
  @Native
  static long getCurrentPid0() {
    return ProcessHandle.current().pid();
  }

  /** Returns the start time. */
  @Native
  static long isAlive0(GuestThread thread, long pid) {
    return processes(thread)
        .find(pid)
        .map(Sighting::startTime)
        .orElse(pid == getCurrentPid0() ? ANY_START_TIME : NO_PROCESS);
  }

  @Native
  static long parent0(GuestThread thread, long pid, long startTime) {
    return find(thread, pid, startTime).map(Sighting::parent).orElse(NO_PROCESS);
  }

  @Native
  static boolean destroy0(GuestThread thread, long pid, long startTime, boolean forcibly) {
    return find(thread, pid, startTime).isPresent() && processes(thread).destroy(pid, forcibly);
  }

  /** Lists the children of a process, or for zero all processes. Returns how many there are. */
  @Native
  static int getProcessPids0(
      GuestThread thread, long parent, Handle pids, Handle parents, Handle startTimes) {
    List<Sighting> found;
    try (var _ = thread.blocking()) {
      found =
          processes(thread).all().stream()
              .filter(process -> parent == 0 || process.parent() == parent)
              .toList();
    }
    for (int i = 0; i < Math.min(found.size(), pids.length()); i++) {
      pids.setElement(i, found.get(i).pid());
      if (!parents.isNull()) {
        parents.setElement(i, found.get(i).parent());
      }
      if (!startTimes.isNull()) {
        startTimes.setElement(i, found.get(i).startTime());
      }
    }
    return found.size();
  }

  @Native
  static void info0(GuestThread thread, Handle self, long pid) {
    Sighting process = processes(thread).find(pid).orElse(null);
    if (process == null) {
      return;
    }
    self.putString("command", process.command());
    self.putString("commandLine", process.commandLine());
    self.putString("user", process.user());
    self.put("startTime", process.startTime());
    self.put("totalTime", process.cpuNanos());
    List<String> words = process.arguments();
    if (words != null) {
      self.put(
          "arguments",
          Allocation.arrayOf(
              thread,
              thread.known().string,
              words.size(),
              i -> Strings.create(thread, words.get(i))));
    }
  }

  /** The start time tells a process from a later one with the same id. */
  private static Optional<Sighting> find(GuestThread thread, long pid, long startTime) {
    return processes(thread)
        .find(pid)
        .filter(process -> startTime == ANY_START_TIME || process.startTime() == startTime);
  }

  private static HostProcesses processes(GuestThread thread) {
    return thread.isolate().host().processes();
  }
}
