package dev.belljar.vm.host;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.grant.NetGrant;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.stream.OutputStreamDescriptor;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one isolate may reach outside itself. Immutable, so any number of isolates can share one.
 *
 * <p>The default denies: the guest reads the JDK, has a private temporary folder and an empty
 * environment, its input is empty and its output is discarded.
 *
 * @param inheritsStreams whether the host process's streams are used instead of those three
 * @param ownsStreams whether the guest has those to itself, and may seek in them and close them
 * @param environment what the grants on variables choose from; null for the host's own
 * @param variables environment variables that are set whatever the host's environment holds
 * @param worksInTemporaryFolder whether the private temporary folder replaces the working directory
 * @param maxOutput bytes of standard output and error together
 * @param maxOpenFiles descriptors of all kinds that are open at once
 * @param maxBytesWritten bytes written to files over the isolate's life
 * @param tenancy null unless the host holds the guest's listening sockets; for one isolate only
 * @param client null unless the guest takes another process than the host's for its own
 */
public record HostAccess(
    InputStream stdin,
    OutputStream stdout,
    OutputStream stderr,
    boolean inheritsStreams,
    boolean ownsStreams,
    @Nullable Map<String, String> environment,
    Map<String, String> variables,
    Path workingDirectory,
    boolean worksInTemporaryFolder,
    GrantSet grants,
    long maxOutput,
    int maxOpenFiles,
    long maxBytesWritten,
    @Nullable Tenancy tenancy,
    @Nullable ClientProcess client) {

  public static final long DEFAULT_MAX_OUTPUT = 16L << 20;
  public static final int DEFAULT_MAX_OPEN_FILES = 256;
  public static final long DEFAULT_MAX_BYTES_WRITTEN = 256L << 20;

  public HostAccess {
    variables = Map.copyOf(variables);
    if (maxOutput < 0 || maxOpenFiles < 0 || maxBytesWritten < 0) {
      throw new IllegalArgumentException("A limit on output or files cannot be negative");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Names what differs from the default. Relative paths start at the host's working directory. */
  public static final class Builder {
    private InputStream stdin = new ByteArrayInputStream(new byte[0]);
    private OutputStream stdout = OutputStreamDescriptor.DISCARD;
    private OutputStream stderr = OutputStreamDescriptor.DISCARD;
    private boolean inheritsStreams;
    private boolean ownsStreams;
    private @Nullable Map<String, String> environment;
    private final Map<String, String> variables = new HashMap<>();
    private Path workingDirectory = Path.of("").toAbsolutePath();
    private boolean worksInTemporaryFolder;
    private boolean all;
    private final List<Path> read = new ArrayList<>();
    private final List<Path> write = new ArrayList<>();
    private final List<NetGrant> net = new ArrayList<>();
    private final Set<String> env = new HashSet<>();
    private final Set<String> run = new HashSet<>();
    private long maxOutput = DEFAULT_MAX_OUTPUT;
    private int maxOpenFiles = DEFAULT_MAX_OPEN_FILES;
    private long maxBytesWritten = DEFAULT_MAX_BYTES_WRITTEN;
    private @Nullable Tenancy tenancy;
    private @Nullable ClientProcess client;

    private Builder() {}

    private Builder(HostAccess access) {
      stdin = access.stdin;
      stdout = access.stdout;
      stderr = access.stderr;
      inheritsStreams = access.inheritsStreams;
      ownsStreams = access.ownsStreams;
      environment = access.environment;
      variables.putAll(access.variables);
      workingDirectory = access.workingDirectory;
      worksInTemporaryFolder = access.worksInTemporaryFolder;
      all = access.grants.all();
      read.addAll(access.grants.read());
      write.addAll(access.grants.write());
      net.addAll(access.grants.net());
      env.addAll(access.grants.env());
      run.addAll(access.grants.run());
      maxOutput = access.maxOutput;
      maxOpenFiles = access.maxOpenFiles;
      maxBytesWritten = access.maxBytesWritten;
      tenancy = access.tenancy;
      client = access.client;
    }

    /** Connects the guest to the standard streams of the host process, which it cannot close. */
    public Builder inheritStreams() {
      inheritsStreams = true;
      return this;
    }

    /** As {@link #inheritStreams}, for a guest that has the process to itself. */
    public Builder takeStreams() {
      ownsStreams = true;
      return inheritStreams();
    }

    public Builder stdin(InputStream stream) {
      stdin = stream;
      inheritsStreams = false;
      return this;
    }

    public Builder stdout(OutputStream stream) {
      stdout = stream;
      inheritsStreams = false;
      return this;
    }

    public Builder stderr(OutputStream stream) {
      stderr = stream;
      inheritsStreams = false;
      return this;
    }

    public Builder environment(@Nullable Map<String, String> outside) {
      environment = outside;
      return this;
    }

    /** Sets an environment variable for the guest. */
    public Builder variable(String name, String value) {
      variables.put(name, value);
      return this;
    }

    /** Sets where the guest's relative paths start. This grants nothing. */
    public Builder workingDirectory(Path directory) {
      workingDirectory = directory.toAbsolutePath();
      return this;
    }

    public Builder worksInTemporaryFolder(boolean enabled) {
      worksInTemporaryFolder = enabled;
      return this;
    }

    /** Grants everything, and replaces the private temporary folder with the host's. */
    public Builder allowAll() {
      all = true;
      return this;
    }

    /** Grants reading a file, or a folder and all below it. */
    public Builder allowRead(Path path) {
      read.add(path.toAbsolutePath());
      return this;
    }

    /** Grants reading and changing a file, or a folder and all below it. */
    public Builder allowWrite(Path path) {
      write.add(path.toAbsolutePath());
      return this;
    }

    /** Grants connecting to and listening on an address in the form that {@link NetGrant} gives. */
    public Builder allowNet(String hostAndPort) {
      net.add(NetGrant.parse(hostAndPort));
      return this;
    }

    /** Shows the guest the host's whole environment. */
    public Builder allowEnv() {
      return allowEnv(GrantSet.ANY);
    }

    public Builder allowEnv(String name) {
      env.add(name);
      return this;
    }

    /** Grants starting any program. A child process is bound by none of the other grants. */
    public Builder allowRun() {
      return allowRun(GrantSet.ANY);
    }

    /** Grants starting one program, given by its path or by its name on the host's PATH. */
    public Builder allowRun(String program) {
      run.add(program);
      return this;
    }

    public Builder maxOutput(long bytes) {
      maxOutput = bytes;
      return this;
    }

    public Builder maxOpenFiles(int count) {
      maxOpenFiles = count;
      return this;
    }

    public Builder maxBytesWritten(long bytes) {
      maxBytesWritten = bytes;
      return this;
    }

    public Builder tenancy(@Nullable Tenancy tenancy) {
      this.tenancy = tenancy;
      return this;
    }

    public Builder client(@Nullable ClientProcess client) {
      this.client = client;
      return this;
    }

    /** Lifts the three limits, as for a program that has the process to itself. */
    public Builder unlimited() {
      return maxOutput(Long.MAX_VALUE)
          .maxOpenFiles(Integer.MAX_VALUE)
          .maxBytesWritten(Long.MAX_VALUE);
    }

    public HostAccess build() {
      return new HostAccess(
          stdin,
          stdout,
          stderr,
          inheritsStreams,
          ownsStreams,
          environment,
          variables,
          workingDirectory,
          worksInTemporaryFolder,
          new GrantSet(all, read, write, net, env, run),
          maxOutput,
          maxOpenFiles,
          maxBytesWritten,
          tenancy,
          client);
    }
  }
}
