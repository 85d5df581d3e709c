package dev.belljar.vm.host.process;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.grant.Tally;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.HelperThreads;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One guest's child processes. A guest under grants sees no others, and they end when it does.
 *
 * <p>For that, each of its children leads a session, which also holds the child's orphans. The
 * child stays a zombie until its session is empty, so that its id can go to no stranger.
 */
public final class HostProcesses {
  /** Among a child's three streams: make a pipe to the guest. */
  public static final int PIPE = -1;

  /** The most that arguments and variables may take together, as on a usual Linux. */
  public static final int MAX_ARGUMENT_BYTES = 2 << 20;

  /** How long a child's end waits for its output to be passed on. Its children may hold it open. */
  private static final long DRAIN_SECONDS = 1;

  private static final int TOLERATED_ZOMBIES = 16;
  private static final CString PATH = new CString("PATH");
  private static final CString DEFAULT_PATH = new CString(":/bin:/usr/bin");

  /** A child, with the copying of its output. */
  private record Started(Child child, List<Future<?>> outputs) {}

  private final GrantSet grants;
  private final Supplier<Map<CString, CString>> variables;
  private final Path workingDirectory;
  private final @Nullable ClientProcess client;
  private final Tally tally;
  private final DescriptorTable descriptors;
  private final BlockingCalls calls;
  private final HelperThreads helpers;

  private final Map<Long, Started> children = new ConcurrentHashMap<>();

  /** The children whose end the guest has been told of. */
  private final Set<Long> zombies = ConcurrentHashMap.newKeySet();

  public HostProcesses(
      GrantSet grants,
      Supplier<Map<CString, CString>> variables,
      Path workingDirectory,
      @Nullable ClientProcess client,
      int maxChildren,
      DescriptorTable descriptors,
      BlockingCalls calls,
      HelperThreads helpers) {
    this.grants = grants;
    this.variables = variables;
    this.workingDirectory = workingDirectory;
    this.client = client;
    this.tally = new Tally("child processes", maxChildren, Errno.EAGAIN);
    this.descriptors = descriptors;
    this.calls = calls;
    this.helpers = helpers;
  }

  /** A bare name is looked up on the host's PATH, which the guest cannot change. */
  public void checkProgram(CString program, @Nullable CString directory) throws PosixException {
    if (grants.all() || grants.run().contains(GrantSet.ANY)) return;
    for (String granted : grants.run()) {
      boolean same =
          program.raw().contains("/")
              ? granted.contains("/")
                  && CString.of(Path.of(granted).toAbsolutePath())
                      .equals(absolute(directory).resolve(program))
              : CString.of(granted).equals(program);
      if (same) return;
    }
    throw PosixException.denied("--allow-run=" + program);
  }

  private CString absolute(@Nullable CString directory) {
    CString own = CString.of(workingDirectory);
    return directory == null ? own : own.resolve(directory);
  }

  /**
   * Starts a program and returns its process id.
   *
   * @param environment each variable as {@code NAME=value}, or null for the guest's own
   * @param streams the descriptors that become the child's input, output and error. Each {@link
   *     #PIPE} is replaced by the guest's end of it, and each other by -1
   */
  public synchronized long start(
      List<CString> command,
      @Nullable List<CString> environment,
      @Nullable CString directory,
      int[] streams,
      boolean mergeErrors)
      throws PosixException {
    checkProgram(command.getFirst(), directory);
    calls.checkNotCancelled();
    if (zombies.size() >= TOLERATED_ZOMBIES || tally.isFull()) reapEmptySessions();
    tally.take();
    long pid = 0;
    try (ChildStreams joined = new ChildStreams(descriptors, calls, helpers)) {
      int[] fds = new int[streams.length];
      for (int i = 0; i < fds.length; i++) fds[i] = joined.connect(i, streams[i]);
      if (mergeErrors) fds[2] = fds[1];
      Path here = client != null ? client.directory() : Path.of("").toAbsolutePath();
      Spawn spawn =
          new Spawn(
              command,
              environment != null ? environment : ownEnvironment(),
              directory == null && workingDirectory.equals(here) ? null : absolute(directory),
              fds,
              !grants.all(),
              searchPath());
      Child child = client != null ? client.start(spawn, calls) : spawn.start(calls);
      pid = child.pid();
      children.put(pid, new Started(child, joined.childStarted(streams)));
      return pid;
    } finally {
      if (pid == 0) tally.giveBack(1);
    }
  }

  private List<CString> ownEnvironment() {
    return variables.get().entrySet().stream()
        .map(variable -> new CString(variable.getKey().raw() + "=" + variable.getValue().raw()))
        .toList();
  }

  private CString searchPath() {
    CString own = grants.all() ? variables.get().get(PATH) : null;
    if (own != null) return own;
    return (client != null ? client.environment() : Environment.ofHost())
        .getOrDefault(PATH, DEFAULT_PATH);
  }

  /** Waits for a child and returns its exit status, or nothing if the process is not a child. */
  public OptionalInt await(long pid, boolean forget) throws PosixException {
    Started started = children.get(pid);
    if (started == null) return OptionalInt.empty();
    int status = started.child.await();
    for (Future<?> output : started.outputs) drain(output);
    if (forget) forget(pid);
    return OptionalInt.of(status);
  }

  private static void drain(Future<?> output) {
    try {
      output.get(DRAIN_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | CancellationException _) {
      // Whatever comes later is still passed on.
    } catch (InterruptedException killed) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void forget(long pid) {
    if (grants.all()) reap(pid);
    else if (children.containsKey(pid)) zombies.add(pid);
  }

  private void reapEmptySessions() {
    Set<Long> empty = new HashSet<>(zombies);
    ProcessHandle.allProcesses()
        .filter(process -> !zombies.contains(process.pid()))
        .forEach(process -> empty.remove(sessionOf(process)));
    empty.forEach(this::reap);
  }

  private void reap(long pid) {
    Started started = children.remove(pid);
    if (started == null) return;
    zombies.remove(pid);
    tally.giveBack(1);
    started.child.reap();
  }

  private static long sessionOf(ProcessHandle process) {
    try {
      return Libc.GETSID.call(process.pid());
    } catch (PosixException gone) {
      return 0;
    }
  }

  /**
   * A process that the guest may see.
   *
   * @param parent the id of its parent, or -1
   * @param startTime in milliseconds, or zero if unknown
   * @param cpuNanos or -1 if unknown
   */
  public record Sighting(
      long pid,
      long parent,
      long startTime,
      long cpuNanos,
      @Nullable String command,
      @Nullable String commandLine,
      @Nullable List<String> arguments,
      @Nullable String user) {
    private static Sighting of(ProcessHandle process) {
      ProcessHandle.Info info = process.info();
      return new Sighting(
          process.pid(),
          process.parent().map(ProcessHandle::pid).orElse(-1L),
          info.startInstant().map(Instant::toEpochMilli).orElse(0L),
          info.totalCpuDuration().map(Duration::toNanos).orElse(-1L),
          info.command().orElse(null),
          info.commandLine().orElse(null),
          info.arguments().map(List::of).orElse(null),
          info.user().orElse(null));
    }
  }

  public Optional<Sighting> find(long pid) {
    return ProcessHandle.of(pid).filter(this::isVisible).map(Sighting::of);
  }

  public List<Sighting> all() {
    return ProcessHandle.allProcesses().filter(this::isVisible).map(Sighting::of).toList();
  }

  /** Asks or forces a process to end. The host's own is never one of them. */
  public boolean destroy(long pid, boolean forcibly) {
    return ProcessHandle.of(pid)
        .filter(process -> isVisible(process) && !process.equals(ProcessHandle.current()))
        .map(process -> forcibly ? process.destroyForcibly() : process.destroy())
        .orElse(false);
  }

  private boolean isVisible(ProcessHandle process) {
    if (grants.all()) return true;
    return !zombies.contains(process.pid())
        && (children.containsKey(sessionOf(process))
            || process.parent().filter(this::isVisible).isPresent());
  }

  /** With every grant, children outlive the guest as they would outlive {@code java}. */
  public synchronized void close() {
    if (children.isEmpty()) return;
    // A process may start another between being seen and being killed.
    Set<ProcessHandle> killed = new HashSet<>();
    for (boolean found = !grants.all(); found; ) {
      List<ProcessHandle> fresh =
          ProcessHandle.allProcesses().filter(this::isVisible).filter(killed::add).toList();
      fresh.forEach(ProcessHandle::destroyForcibly);
      found = !fresh.isEmpty();
    }
    for (Started started : children.values()) started.child.abandon();
    children.clear();
  }
}
