package dev.belljar.vm.host;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The outside world as one isolate has it: its descriptors, its temporary folder and what is left
 * of its limits. Making one does no I/O.
 */
public final class Host implements AutoCloseable {
  /** The isolate, as far as its limits are concerned. */
  public interface Owner {
    /** The guest has written more output than it may. Called on the thread that did. */
    void outputExceeded();

    /** Shows the report what goes to standard output or error. The bytes are only lent. */
    default void printed(ByteBuffer bytes) {}

    /** The quotas of the embedder's calls that a write on the current thread counts for. */
    default List<Quota> quotasOfCalls(Budget.Kind kind) {
      return List.of();
    }
  }

  /** The name of the user, and of the group, for a guest that may not know them. */
  static final String ANONYMOUS = "guest";

  private final HostAccess access;
  private final Owner owner;
  private final HelperThreads helpers = new HelperThreads();
  private final TemporaryFolder temporaryFolder = new TemporaryFolder();
  private final Budget output;
  private final DescriptorTable descriptors;
  private volatile @Nullable HostFiles files;
  private @Nullable HostNetwork network;
  private @Nullable HostProcesses processes;

  public Host(HostAccess access, Owner owner) {
    this.access = access;
    this.owner = owner;
    output = new Budget(Budget.Kind.OUTPUT, access.maxOutput(), owner);
    descriptors =
        new DescriptorTable(
            access.maxOpenFiles(),
            access.inheritsStreams()
                ? new InheritedInput(helpers)
                : new InputStreamDescriptor(access.stdin(), false, helpers),
            standardOutput(access.stdout(), FileDescriptor.out),
            standardOutput(access.stderr(), FileDescriptor.err));
  }

  private Descriptor standardOutput(OutputStream given, FileDescriptor inherited) {
    return new CountedOutput(
        access.inheritsStreams()
            ? new InheritedOutput(inherited)
            : new OutputStreamDescriptor(given, false, helpers),
        output,
        owner);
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
      files =
          new HostFiles(
              this,
              temporaryFolder,
              new Budget(Budget.Kind.FILES, access.maxBytesWritten(), owner));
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

  /** The guest's {@code user.name}: the host's only for a guest that may see {@code USER}. */
  public String userName() {
    return access.grants().showVariable("USER") ? System.getProperty("user.name") : ANONYMOUS;
  }

  /** The guest's {@code user.home}: the host's only for a guest that may see {@code HOME}. */
  public String homeDirectory() {
    return access.grants().showVariable("HOME")
        ? System.getProperty("user.home")
        : temporaryDirectory();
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

  Budget output() {
    return output;
  }
}
