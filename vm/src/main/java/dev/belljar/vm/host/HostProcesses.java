package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One guest's child processes. A guest under grants sees no others, and they end when it does. */
public final class HostProcesses {
  /** Among a child's three streams: make a pipe to the guest. */
  public static final int PIPE = -1;

  /** How long a child's end waits for its output to be passed on. Its children may hold it open. */
  private static final long DRAIN_SECONDS = 1;

  private static final int BUFFER_SIZE = 8 << 10;

  private final Host host;
  private final Map<Long, Child> children = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private record Child(Process process, List<Future<?>> outputs) {}

  HostProcesses(Host host) {
    this.host = host;
  }

  /**
   * Starts a program and returns its process id.
   *
   * @param streams the descriptors that become the child's input, output and error. Each {@link
   *     #PIPE} is replaced by the guest's end of it, and each other by -1
   */
  public long start(
      List<String> command,
      Map<String, String> environment,
      Path directory,
      int[] streams,
      boolean mergeErrors)
      throws PosixException {
    Path workingDirectory = host.workingDirectory().resolve(directory);
    checkProgram(command.getFirst(), workingDirectory);
    if (children.size() >= host.access().maxOpenFiles()) {
      throw PosixException.refused(
          Errno.EAGAIN, "the isolate has " + children.size() + " child processes");
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(workingDirectory.toFile())
            .redirectErrorStream(mergeErrors);
    List<ProcessBuilder.Redirect> redirects =
        List.of(redirect(streams[0], 0), redirect(streams[1], 1), redirect(streams[2], 2));
    builder
        .redirectInput(redirects.get(0))
        .redirectOutput(redirects.get(1))
        .redirectError(redirects.get(2));
    Process process;
    try {
      builder.environment().clear();
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw PosixException.worded(
          String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
    } catch (IllegalArgumentException e) {
      throw new PosixException(Errno.EINVAL);
    }
    Child child = new Child(process, new CopyOnWriteArrayList<>());
    children.put(process.pid(), child);
    try {
      if (closed) {
        throw new PosixException(Errno.ECANCELED);
      }
      for (int i = 0; i < streams.length; i++) {
        streams[i] =
            redirects.get(i).equals(ProcessBuilder.Redirect.PIPE)
                ? connect(child, i, streams[i])
                : -1;
      }
    } catch (PosixException e) {
      children.remove(process.pid());
      process.destroyForcibly();
      throw e;
    }
    return process.pid();
  }

  /** A bare name is looked up on the host's PATH, which the guest cannot change. */
  private void checkProgram(String program, Path directory) throws PosixException {
    HostAccess.Grants grants = host.access().grants();
    if (grants.all() || grants.run().contains(HostAccess.ANY)) {
      return;
    }
    for (String granted : grants.run()) {
      boolean same =
          program.contains("/")
              ? granted.contains("/")
                  && PathBytes.toPath(granted)
                      .toAbsolutePath()
                      .equals(directory.resolve(PathBytes.toPath(program)))
              : granted.equals(program);
      if (same) {
        return;
      }
    }
    throw PosixException.denied("--allow-run=" + program);
  }

  /** A child can be handed a file or the host's own stream. Anything else is copied over a pipe. */
  private ProcessBuilder.Redirect redirect(int fd, int stream) throws PosixException {
    if (fd == stream
        && host.access().inheritsStreams()
        && (stream == 0 || host.output().isUnlimited())) {
      return ProcessBuilder.Redirect.INHERIT;
    }
    if (fd != PIPE
        && host.access().grants().all()
        && host.descriptors().get(fd) instanceof OpenFile file) {
      return stream == 0
          ? ProcessBuilder.Redirect.from(file.path().toFile())
          : ProcessBuilder.Redirect.appendTo(file.path().toFile());
    }
    return ProcessBuilder.Redirect.PIPE;
  }

  private int connect(Child child, int stream, int fd) throws PosixException {
    Process process = child.process;
    Descriptor end =
        stream == 0
            ? new OutputStreamDescriptor(process.getOutputStream(), true, host.helpers())
            : new InputStreamDescriptor(
                stream == 1 ? process.getInputStream() : process.getErrorStream(),
                true,
                host.helpers());
    if (fd == PIPE) {
      return host.descriptors().add(end);
    }
    // The guest closes its own descriptor as soon as the child has started.
    int kept = host.descriptors().duplicate(fd);
    Descriptor other = host.descriptors().get(kept);
    Future<Boolean> copying =
        host.helpers()
            .start(() -> stream == 0 ? copy(other, end, end, kept) : copy(end, other, end, kept));
    if (stream != 0) {
      child.outputs.add(copying);
    }
    return -1;
  }

  private boolean copy(Descriptor from, Descriptor to, Descriptor childEnd, int kept) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
    try {
      try {
        while (from.read(buffer.clear()) > 0) {
          for (buffer.flip(); buffer.hasRemaining(); ) {
            to.write(buffer);
          }
        }
      } finally {
        childEnd.close();
        host.descriptors().close(kept);
      }
      return true;
    } catch (PosixException e) {
      return false;
    }
  }

  /** Waits for a child and returns its exit status, or nothing if the process is not a child. */
  public Optional<Integer> await(long pid, boolean forget) throws PosixException {
    Child child = children.get(pid);
    if (child == null) {
      return Optional.empty();
    }
    try {
      int status = child.process.waitFor();
      for (Future<?> output : child.outputs) {
        try {
          output.get(DRAIN_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | CancellationException _) {
          // Whatever comes later is still passed on.
        }
      }
      if (forget) {
        children.remove(pid);
      }
      return Optional.of(status);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PosixException(Errno.ECANCELED);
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
    return host.access().grants().all()
        || children.containsKey(process.pid())
        || process.parent().filter(this::isVisible).isPresent();
  }

  /** With every grant, children outlive the guest as they would outlive {@code java}. */
  void close() {
    closed = true;
    if (!host.access().grants().all()) {
      for (Child child : children.values()) {
        List<ProcessHandle> descendants = child.process.descendants().toList();
        child.process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }
}
