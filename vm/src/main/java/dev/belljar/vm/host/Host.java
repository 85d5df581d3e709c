package dev.belljar.vm.host;

import java.io.Console;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The outside world as one isolate has it: its descriptors, its temporary folder and what is left
 * of its limits. Making one does no I/O.
 */
public final class Host implements AutoCloseable {
  /** What the limit listener is told when the guest has written more output than it may. */
  public static final String OUTPUT_LIMIT = "output";

  private final HostAccess access;
  private final Consumer<String> onLimitExceeded;
  private final HelperThreads helpers = new HelperThreads();
  private final TemporaryFolder temporaryFolder = new TemporaryFolder();
  private final Quota output;
  private final DescriptorTable descriptors;
  private volatile @Nullable HostFiles files;
  private @Nullable HostNetwork network;
  private @Nullable HostProcesses processes;

  /**
   * Opens the door for one isolate.
   *
   * @param onLimitExceeded told of a limit that should end the isolate, on the thread that passed
   *     it
   */
  public Host(HostAccess access, Consumer<String> onLimitExceeded) {
    this.access = access;
    this.onLimitExceeded = onLimitExceeded;
    output = new Quota(access.maxOutput());
    descriptors =
        new DescriptorTable(
            access.maxOpenFiles(),
            new InputStreamDescriptor(access.stdin(), false, helpers),
            new OutputStreamDescriptor(access.stdout(), 1, this),
            new OutputStreamDescriptor(access.stderr(), 2, this));
  }

  public HostAccess access() {
    return access;
  }

  public DescriptorTable descriptors() {
    return descriptors;
  }

  public HostFiles files() {
    HostFiles made = files;
    return made != null ? made : makeFiles();
  }

  private synchronized HostFiles makeFiles() {
    if (files == null) {
      files = new HostFiles(this, temporaryFolder);
    }
    return files;
  }

  public synchronized HostNetwork network() {
    if (network == null) {
      network = new HostNetwork(this);
    }
    return network;
  }

  public synchronized HostProcesses processes() {
    if (processes == null) {
      processes = new HostProcesses(this);
    }
    return processes;
  }

  public FileMetadata metadata() {
    return new FileMetadata(this, files());
  }

  /** Whether the guest's standard input and output are both a terminal. */
  public boolean hasTerminal() {
    return access.inheritsStreams()
        && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }

  /** The guest's {@code java.io.tmpdir}. */
  public String temporaryDirectory() {
    return access.grants().all()
        ? System.getProperty("java.io.tmpdir")
        : temporaryFolder.path().toString();
  }

  public Path workingDirectory() {
    return access.workingDirectory();
  }

  /** Ends every blocked call, and makes later ones fail. Any thread may call this. */
  public void abort() {
    helpers.stop();
    descriptors.closeAll();
    synchronized (this) {
      if (network != null) {
        network.close();
      }
      if (processes != null) {
        processes.close();
      }
    }
  }

  /** Releases everything. Call it once the guest's threads have stopped. */
  @Override
  public void close() {
    abort();
    temporaryFolder.delete();
  }

  HelperThreads helpers() {
    return helpers;
  }

  Quota output() {
    return output;
  }

  PosixException outputExceeded() {
    onLimitExceeded.accept(OUTPUT_LIMIT);
    return output.exceeded();
  }
}
