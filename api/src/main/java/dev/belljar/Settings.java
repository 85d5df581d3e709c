package dev.belljar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.IsolateOptions;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an isolate starts with: its class path, limits, grants, properties and streams.
 * Immutable, so any number of isolates can share one, unless it holds a stream.
 */
public final class Settings {
  private static final Settings DEFAULTS = builder().build();

  private final Builder values;

  private Settings(Builder values) {
    this.values = values;
  }

  /** {@return the default limits, no grants, an empty input and captured output} */
  public static Settings defaults() {
    return DEFAULTS;
  }

  /** {@return the default settings, but with these limits} */
  public static Settings of(Limits limits) {
    return builder().limits(limits).build();
  }

  /** {@return a builder with the default settings} */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return a builder with these settings} */
  public Builder toBuilder() {
    return values.copy();
  }

  /** {@return the jars and folders of the class path, as absolute paths} */
  public List<Path> classPath() {
    return values.classPath;
  }

  /** {@return the limits} */
  public Limits limits() {
    return values.limits;
  }

  /** {@return the grants} */
  public Grants grants() {
    return values.grants;
  }

  /** These settings, for a guest whose listening sockets the host holds. */
  Settings with(Tenancy tenancy) {
    Builder copy = values.copy();
    copy.tenancy = tenancy;
    return new Settings(copy);
  }

  /** The VM's form of these settings, less the limits on time. */
  IsolateOptions.Builder options() {
    Limits limits = values.limits;
    IsolateOptions.Builder options =
        IsolateOptions.builder()
            .heap(
                HeapOptions.builder()
                    .maxHeap(limits.heap())
                    .maxDirectMemory(limits.directMemory())
                    .build())
            .stackSize(limits.stack())
            .maxExtraStack(limits.extraStack())
            .maxMetaspace(limits.classMetadata())
            .maxThreads(limits.threads())
            .enablePreview(values.preview)
            .swappable(values.swappable);
    for (String stream : List.of("stdin", "stdout", "stderr"))
      options.property(stream + ".encoding", "UTF-8");
    options.property("sun.nio.MaxDirectMemorySize", Long.toString(limits.directMemory()));
    values.properties.forEach(options::property);
    if (values.assertions)
      options.addAssertion(new AssertionSwitch(AssertionSwitch.Scope.ALL, "", true));
    return options.property("java.class.path", joined(values.classPath));
  }

  static String joined(List<Path> classPath) {
    return String.join(File.pathSeparator, classPath.stream().map(Path::toString).toList());
  }

  /**
   * The VM's form of the grants and streams. The arguments stand in for streams that are not set.
   */
  HostAccess access(OutputStream capturedStdout, OutputStream capturedStderr) {
    HostAccess.Builder access =
        HostAccess.builder()
            .stdin(values.stdin.get())
            .stdout(Objects.requireNonNullElse(values.stdout, capturedStdout))
            .stderr(Objects.requireNonNullElse(values.stderr, capturedStderr))
            .tenancy(values.tenancy)
            .maxOutput(values.limits.output())
            .maxOpenFiles(values.limits.openFiles())
            .maxBytesWritten(values.limits.bytesWritten());
    if (values.workingDirectory != null) access.workingDirectory(values.workingDirectory);
    values.variables.forEach(access::variable);
    values.grants.applyTo(access);
    return access.build();
  }

  /** Names the settings that differ from the defaults. */
  public static final class Builder {
    private List<Path> classPath = List.of();
    private Limits limits = Limits.defaults();
    private Grants grants = Grants.none();
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Map<String, String> variables = new LinkedHashMap<>();
    private @Nullable Path workingDirectory;
    private boolean assertions;
    private boolean preview;
    private boolean swappable;
    private Supplier<InputStream> stdin = () -> new ByteArrayInputStream(new byte[0]);
    private @Nullable OutputStream stdout;
    private @Nullable OutputStream stderr;
    private @Nullable Tenancy tenancy;

    private Builder() {}

    /** Sets the jars and folders in which the guest finds classes. It may read them. */
    public Builder classPath(Path... entries) {
      return classPath(List.of(entries));
    }

    /**
     * Sets the jars and folders in which the guest finds classes. It may read them.
     *
     * @throws IllegalArgumentException if a name holds the character that separates a class path
     */
    public Builder classPath(List<Path> entries) {
      List<Path> absolute = entries.stream().map(Path::toAbsolutePath).toList();
      for (Path entry : absolute) {
        if (entry.toString().contains(File.pathSeparator))
          throw new IllegalArgumentException(
              "An entry of a class path cannot contain '" + File.pathSeparator + "': " + entry);
      }
      classPath = absolute;
      return this;
    }

    /** Replaces the default limits. */
    public Builder limits(Limits limits) {
      this.limits = Objects.requireNonNull(limits);
      return this;
    }

    /** Replaces the default, which grants nothing. */
    public Builder grants(Grants grants) {
      this.grants = Objects.requireNonNull(grants);
      return this;
    }

    /** Sets a system property of the guest's. It sees none of the host's own. */
    public Builder property(String name, String value) {
      properties.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
      return this;
    }

    /** Sets an environment variable of the guest's. */
    public Builder variable(String name, String value) {
      variables.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
      return this;
    }

    /**
     * Sets where the guest's relative paths start, which grants nothing. The default is the host's.
     */
    public Builder workingDirectory(Path directory) {
      workingDirectory = directory.toAbsolutePath();
      return this;
    }

    /** Enables {@code assert} in the guest's own classes, as {@code -ea} does. */
    public Builder assertions(boolean enabled) {
      assertions = enabled;
      return this;
    }

    /** Accepts classes that use preview features, as {@code --enable-preview} does. */
    public Builder preview(boolean enabled) {
      preview = enabled;
      return this;
    }

    /**
     * Allows {@link Isolate#redefine}. The guest's own code then runs slower, and is not shared
     * with other isolates of its snapshot.
     */
    public Builder swappable(boolean enabled) {
      swappable = enabled;
      return this;
    }

    /** Gives each isolate this text, in UTF-8, as its standard input. */
    public Builder stdin(String text) {
      byte[] bytes = text.getBytes(UTF_8);
      stdin = () -> new ByteArrayInputStream(bytes);
      return this;
    }

    /** Connects standard input to a stream, which Belljar does not close. It may block. */
    public Builder stdin(InputStream stream) {
      Objects.requireNonNull(stream);
      stdin = () -> stream;
      return this;
    }

    /** Sends standard output to a stream, which Belljar does not close, instead of capturing it. */
    public Builder stdout(OutputStream stream) {
      stdout = Objects.requireNonNull(stream);
      return this;
    }

    /** Sends standard error to a stream, which Belljar does not close, instead of capturing it. */
    public Builder stderr(OutputStream stream) {
      stderr = Objects.requireNonNull(stream);
      return this;
    }

    /** {@return the settings as they are now} */
    public Settings build() {
      return new Settings(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.classPath = classPath;
      copy.limits = limits;
      copy.grants = grants;
      copy.properties.putAll(properties);
      copy.variables.putAll(variables);
      copy.workingDirectory = workingDirectory;
      copy.assertions = assertions;
      copy.preview = preview;
      copy.swappable = swappable;
      copy.stdin = stdin;
      copy.stdout = stdout;
      copy.stderr = stderr;
      copy.tenancy = tenancy;
      return copy;
    }
  }
}
