package dev.belljar.vm.jdk.process;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.process.HostProcesses;
import dev.belljar.vm.host.process.HostProcesses.Sighting;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  /**
   * The JDK's versions set up signals and read system constants in C. There is nothing to prepare
   * here.
   */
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
    HostProcesses processes = processes(thread);
    CString name = Transfers.name(program);
    CString folder = directory.isNull() ? null : Transfers.name(directory);
    int[] streams = new int[STREAMS];
    Arrays.setAll(streams, i -> (int) descriptors.element(i));
    long pid;
    try {
      processes.checkProgram(name, folder);
      long size = sizeOf(arguments, argumentCount) + sizeOf(variables, variableCount);
      if (size > HostProcesses.MAX_ARGUMENT_BYTES) throw new PosixException(Errno.E2BIG);
      List<CString> command = strings(arguments, argumentCount);
      command.addFirst(name);
      List<CString> environment = variables.isNull() ? null : strings(variables, variableCount);
      try (var _ = thread.blocking()) {
        pid = processes.start(command, environment, folder, streams, mergeErrors);
      }
    } catch (PosixException e) {
      throw thread.raise(
          "java/io/IOException",
          e.isRefusal()
              ? e.reason()
              : "Exec failed, error: " + e.errno() + " (" + e.reason() + ") ");
    }
    for (int i = 0; i < STREAMS; i++) descriptors.setElement(i, streams[i]);
    return (int) pid;
  }

  /** The system counts a pointer for each string too. */
  private static long sizeOf(Handle block, int count) {
    return block.isNull()
        ? 0
        : Integer.toUnsignedLong(block.length()) + Integer.toUnsignedLong(count) * Long.BYTES;
  }

  private static List<CString> strings(Handle block, int count) {
    String all = new String(block.bytes(), StandardCharsets.ISO_8859_1);
    List<CString> strings = new ArrayList<>();
    for (int start = 0, end;
        strings.size() < count && (end = all.indexOf(0, start)) >= 0;
        start = end + 1) strings.add(new CString(all.substring(start, end)));
    return strings;
  }

  @Native
  static int waitForProcessExit0(GuestThread thread, long pid, boolean reap) {
    try (var _ = thread.blocking()) {
      return processes(thread).await(pid, reap).orElse(NOT_A_CHILD);
    } catch (PosixException endedOrReaped) {
      return NOT_A_CHILD;
    }
  }

  /** Isolates are not processes of their own, so each reports the host's or its client's. */
  @Native
  static long getCurrentPid0(GuestThread thread) {
    return thread.isolate().host().processId();
  }

  /** Returns the start time. */
  @Native
  static long isAlive0(GuestThread thread, long pid) {
    return processes(thread)
        .find(pid)
        .map(Sighting::startTime)
        .orElse(pid == getCurrentPid0(thread) ? ANY_START_TIME : NO_PROCESS);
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
