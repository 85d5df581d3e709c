package dev.belljar.vm.host;

import dev.belljar.vm.host.file.FileLimits;
import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.HostFiles;
import dev.belljar.vm.host.file.StandardStream;
import dev.belljar.vm.host.file.TemporaryFolder;
import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.process.Environment;
import dev.belljar.vm.host.process.HostProcesses;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.CountedOutput;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.HelperThreads;
import dev.belljar.vm.host.stream.InputStreamDescriptor;
import dev.belljar.vm.host.stream.OutputStreamDescriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outside world as one isolate has it: its descriptors, its temporary folder and what is left
 * of its limits.
 */
public final class Host implements AutoCloseable {
  /** The name of the user, and of the group, for a guest that may not know them. */
  static final String ANONYMOUS = "guest";

  private final HostAccess access;
  private final BlockingCalls calls = new BlockingCalls();
  private final HelperThreads helpers = new HelperThreads();
  private final TemporaryFolder temporaryFolder = new TemporaryFolder();
  private final FileLimits fileLimits;
  private final DescriptorTable descriptors;
  private final HostFiles files;

  private @Nullable HostNetwork network;
  private volatile @Nullable HostProcesses processes;

  public Host(HostAccess access, Budget.Owner owner) {
    this.access = access;
    fileLimits =
        new FileLimits(
            new Budget(Budget.Kind.FILES, access.maxBytesWritten(), owner), access.maxOpenFiles());
    Budget output = new Budget(Budget.Kind.OUTPUT, access.maxOutput(), owner);
    descriptors =
        new DescriptorTable(
            access.maxOpenFiles(),
            List.of(
                standardStream(0),
                new CountedOutput(standardStream(1), output, owner),
                new CountedOutput(standardStream(2), output, owner)));
    files =
        new HostFiles(
            access.grants(),
            workingDirectory(),
            access.client(),
            temporaryFolder,
            descriptors,
            calls,
            fileLimits);
  }

  private Descriptor standardStream(int fd) {
    if (!access.inheritsStreams()) {
      return fd == 0
          ? new InputStreamDescriptor(access.stdin(), helpers)
          : new OutputStreamDescriptor(fd == 1 ? access.stdout() : access.stderr(), helpers);
    }
    try {
      if (access.ownsStreams()) return StandardStream.of(fd, access.client(), calls, fileLimits);
    } catch (PosixException e) {
      if (access.client() != null)
        throw new IllegalStateException("Cannot use the client's streams: " + e.reason(), e);
      // The process was started without it. Each use will say so.
    }
    return new SystemDescriptor(fd, calls);
  }

  public HostAccess access() {
    return access;
  }

  public DescriptorTable descriptors() {
    return descriptors;
  }

  public BlockingCalls calls() {
    return calls;
  }

  public HostFiles files() {
    return files;
  }

  public FileMetadata metadata() {
    return files.metadata();
  }

  public synchronized HostNetwork network() {
    if (network == null)
      network =
          new HostNetwork(
              access.grants(),
              access.maxOpenFiles(),
              access.tenancy(),
              files,
              descriptors,
              calls,
              helpers);
    return network;
  }

  public synchronized HostProcesses processes() {
    if (processes == null)
      processes =
          new HostProcesses(
              access.grants(),
              this::environment,
              workingDirectory(),
              access.client(),
              access.maxOpenFiles(),
              descriptors,
              calls,
              helpers);
    return processes;
  }

  /** The variables that the guest sees. */
  public Map<CString, CString> environment() {
    return Environment.of(access.grants(), this::outsideEnvironment, access.variables());
  }

  private Map<CString, CString> outsideEnvironment() {
    if (access.environment() != null) return Environment.encoded(access.environment());
    return access.client() != null ? access.client().environment() : Environment.ofHost();
  }

  /** The id of the process that the guest takes for its own. */
  public long processId() {
    return ClientProcess.idOf(access.client());
  }

  /** The guest's {@code java.io.tmpdir}. */
  public String temporaryDirectory() {
    return access.grants().all()
        ? System.getProperty("java.io.tmpdir")
        : temporaryFolder.path().toString();
  }

  /** The guest's {@code user.name}: the host's only for a guest that may see {@code USER}. */
  public String userName() {
    return access.grants().showsVariable("USER") ? System.getProperty("user.name") : ANONYMOUS;
  }

  /** The guest's {@code user.home}: the host's only for a guest that may see {@code HOME}. */
  public String homeDirectory() {
    return access.grants().showsVariable("HOME")
        ? System.getProperty("user.home")
        : temporaryDirectory();
  }

  public Path workingDirectory() {
    return access.worksInTemporaryFolder() ? temporaryFolder.path() : access.workingDirectory();
  }

  /**
   * Ends every blocked call, makes later ones fail, and closes what is open. It may wait for I/O.
   */
  public void abort() {
    helpers.stop();
    calls.cancel();
    descriptors.closeAll();
    HostProcesses started = processes;
    if (started != null) started.close();
  }

  /** Releases everything. Call it once the guest's threads have stopped. */
  @Override
  public void close() {
    abort();
    temporaryFolder.close();
  }
}
