package dev.belljar.vm.options;

import dev.belljar.vm.gc.HeapOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one isolate: what HotSpot would know once it has read its command line.
 *
 * @param heap size and tuning of the heap
 * @param stackSize {@code -Xss}: bytes of stack for a thread that asks for no particular size
 * @param maxExtraStack the bytes by which live threads that ask for a larger stack may together
 *     exceed {@code stackSize}
 * @param maxMetaspace {@code -XX:MaxMetaspaceSize} in bytes; {@link Long#MAX_VALUE} is no limit
 * @param maxThreads the most threads alive at once, the JDK's own aside; {@link Integer#MAX_VALUE}
 *     is no limit
 * @param properties system properties in order, including those through which a launcher instructs
 *     the JDK, such as {@code java.class.path} and {@code jdk.module.addopens.0}
 * @param assertions {@code -ea} and {@code -da} in order
 * @param systemAssertions {@code -esa}
 * @param vmArguments the options as the guest sees them in {@code VM.getRuntimeArguments}
 * @param maxTime wall time after which the isolate is killed, or null for no limit
 * @param maxCpu CPU time after which it is killed, or null to leave that unmeasured
 * @param enablePreview whether class files may depend on preview features
 * @param logs {@code -Xlog}
 * @param heapDump the file or folder for a dump of the heap when it first runs out, or null
 * @param swappable whether its classes may be changed in any way while it runs
 * @param restartable whether a new isolate takes over when a swap cannot take full effect. Such a
 *     swap is then not made, and libraries are shared, so that the successor finds them warm.
 * @param switches the position of each switch that was set; see {@link #isOn}
 * @param processors {@code -XX:ActiveProcessorCount}; zero tells the guest the host's count
 * @param maxTraceDepth {@code -XX:MaxJavaStackTraceDepth}: the most frames in a stack trace
 * @param finalization {@code --finalization}: whether {@code finalize} methods are ever called
 * @param showSettings the whole {@code -XshowSettings} option, or null
 * @param fuel null unless the isolate needs a metered engine
 * @param explanations takes the text of each explanation of an uncaught error at once, or is null
 */
public record IsolateOptions(
    HeapOptions heap,
    long stackSize,
    long maxExtraStack,
    long maxMetaspace,
    int maxThreads,
    Map<String, String> properties,
    List<AssertionSwitch> assertions,
    boolean systemAssertions,
    List<String> vmArguments,
    @Nullable Duration maxTime,
    @Nullable Duration maxCpu,
    boolean enablePreview,
    List<LogOutput> logs,
    @Nullable Path heapDump,
    boolean swappable,
    boolean restartable,
    Map<VmSwitch, Boolean> switches,
    int processors,
    int maxTraceDepth,
    boolean finalization,
    @Nullable String showSettings,
    @Nullable FuelOptions fuel,
    @Nullable Consumer<String> explanations) {
  /** HotSpot's default. */
  public static final int DEFAULT_TRACE_DEPTH = 1024;

  /** HotSpot's default on 64-bit Linux. */
  public static final long DEFAULT_STACK_SIZE = 1L << 20;

  public IsolateOptions {
    properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    assertions = List.copyOf(assertions);
    vmArguments = List.copyOf(vmArguments);
    logs = List.copyOf(logs);
    switches = Map.copyOf(switches);
  }

  public boolean isOn(VmSwitch which) {
    return switches.getOrDefault(which, which.isOnByDefault());
  }

  /** What {@code Runtime.availableProcessors} answers in the guest. */
  public int availableProcessors() {
    if (processors > 0) return processors;
    return fuel != null ? FuelOptions.PROCESSORS : Runtime.getRuntime().availableProcessors();
  }

  /** The settings of a {@code java} command without options. */
  public static IsolateOptions defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Names the values that differ from the defaults. */
  public static final class Builder {
    private HeapOptions heap = HeapOptions.defaults();
    private long stackSize = DEFAULT_STACK_SIZE;
    private long maxExtraStack = Long.MAX_VALUE;
    private long maxMetaspace = Long.MAX_VALUE;
    private int maxThreads = Integer.MAX_VALUE;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final List<AssertionSwitch> assertions = new ArrayList<>();
    private boolean systemAssertions;
    private final List<String> vmArguments = new ArrayList<>();
    private @Nullable Duration maxTime;
    private @Nullable Duration maxCpu;
    private boolean enablePreview;
    private boolean swappable;
    private boolean restartable;
    private @Nullable Path heapDump;
    private final List<LogOutput> logs = new ArrayList<>();

    private final Map<VmSwitch, Boolean> switches = new HashMap<>();
    private int processors;
    private int maxTraceDepth = DEFAULT_TRACE_DEPTH;
    private boolean finalization = true;
    private @Nullable String showSettings;
    private @Nullable FuelOptions fuel;
    private @Nullable Consumer<String> explanations;

    private Builder() {}

    public Builder heap(HeapOptions options) {
      heap = options;
      return this;
    }

    public Builder stackSize(long bytes) {
      stackSize = bytes;
      return this;
    }

    public Builder maxExtraStack(long bytes) {
      maxExtraStack = bytes;
      return this;
    }

    public Builder maxMetaspace(long bytes) {
      maxMetaspace = bytes;
      return this;
    }

    public Builder maxThreads(int count) {
      maxThreads = count;
      return this;
    }

    /** Sets a system property, replacing an earlier value. */
    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    public Builder addAssertion(AssertionSwitch assertion) {
      assertions.add(assertion);
      return this;
    }

    public Builder systemAssertions(boolean enabled) {
      systemAssertions = enabled;
      return this;
    }

    public Builder addVmArgument(String argument) {
      vmArguments.add(argument);
      return this;
    }

    public Builder maxTime(@Nullable Duration limit) {
      maxTime = limit;
      return this;
    }

    public Builder maxCpu(@Nullable Duration limit) {
      maxCpu = limit;
      return this;
    }

    public Builder enablePreview(boolean enabled) {
      enablePreview = enabled;
      return this;
    }

    public Builder addLog(LogOutput output) {
      logs.add(output);
      return this;
    }

    public Builder heapDump(@Nullable Path place) {
      heapDump = place;
      return this;
    }

    public Builder restartable(boolean enabled) {
      restartable = enabled;
      return this;
    }

    public Builder swappable(boolean enabled) {
      swappable = enabled;
      return this;
    }

    public Builder set(VmSwitch which, boolean on) {
      switches.put(which, on);
      return this;
    }

    public Builder processors(int count) {
      processors = count;
      return this;
    }

    public Builder maxTraceDepth(int frames) {
      maxTraceDepth = frames;
      return this;
    }

    public Builder finalization(boolean enabled) {
      finalization = enabled;
      return this;
    }

    public Builder showSettings(@Nullable String option) {
      showSettings = option;
      return this;
    }

    public Builder fuel(@Nullable FuelOptions options) {
      fuel = options;
      return this;
    }

    public Builder explanations(@Nullable Consumer<String> texts) {
      explanations = texts;
      return this;
    }

    public IsolateOptions build() {
      return new IsolateOptions(
          heap,
          stackSize,
          maxExtraStack,
          maxMetaspace,
          maxThreads,
          properties,
          assertions,
          systemAssertions,
          vmArguments,
          maxTime,
          maxCpu,
          enablePreview,
          logs,
          heapDump,
          swappable,
          restartable,
          switches,
          processors,
          maxTraceDepth,
          finalization,
          showSettings,
          fuel,
          explanations);
    }
  }
}
