package dev.belljar;

import dev.belljar.Usage.Footprint;
import dev.belljar.internal.calls.CallLimits;
import dev.belljar.internal.engine.Footprints;
import dev.belljar.internal.options.Quantities;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Meter;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * What an isolate may use. Immutable. Every limit has a default that is safe for code you do not
 * trust, and sizes are in bytes.
 *
 * <p>Passing a limit on time, fuel or output ends the isolate with {@link Outcome.Exceeded}.
 * Passing any other throws the usual exception in the guest, such as {@code OutOfMemoryError}.
 */
public final class Limits implements Serializable {
  private static final long serialVersionUID = 1;

  /** A time that never runs out. */
  public static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private static final long MEBIBYTE = 1 << 20;

  /** For the heap and direct memory, zero leaves the size to the VM. */
  private static final long AS_JAVA = 0;

  private static final Limits DEFAULTS = builder().build();

  private final Builder values;

  private Limits(Builder values) {
    this.values = values;
  }

  /** {@return the limits that {@link #builder} starts from} */
  public static Limits defaults() {
    return DEFAULTS;
  }

  /**
   * Returns the limits of a {@code java} process, for code that you trust. The heap may take a
   * quarter of the machine's memory, direct buffers as much again, and a stack 1 MiB. Nothing else
   * but a call's values is limited.
   */
  public static Limits none() {
    Builder none =
        builder()
            .classMetadata(Long.MAX_VALUE)
            .cpu(FOREVER)
            .time(FOREVER)
            .threads(Integer.MAX_VALUE)
            .extraStack(Long.MAX_VALUE)
            .output(Long.MAX_VALUE)
            .openFiles(Integer.MAX_VALUE)
            .bytesWritten(Long.MAX_VALUE);
    none.heap = AS_JAVA;
    none.directMemory = AS_JAVA;
    return new Limits(none);
  }

  /**
   * {@return the bytes in a size such as {@code 4096}, {@code 512k}, {@code 64m} or {@code 64 MB}}
   * A kilobyte has 1,024.
   *
   * @throws IllegalArgumentException if the text is no size
   */
  public static long parseSize(String text) {
    return Quantities.size("", text.replaceFirst("(?i)^(\\d+) ?(?:([kmgt])i?)?b$", "$1$2"));
  }

  /**
   * {@return a positive time such as {@code 300ms}, {@code 1.5s}, {@code 2m} or {@code 1h}}
   *
   * @throws IllegalArgumentException if the text is no such time
   */
  public static Duration parseTime(String text) {
    return Quantities.duration("", text);
  }

  /**
   * {@return an amount of fuel such as {@code 5000000}, {@code 5_000_000} or {@code 5e6}}
   *
   * @throws IllegalArgumentException if the text is no such amount
   */
  public static long parseFuel(String text) {
    try {
      long units = new BigDecimal(text.replace("_", "")).longValueExact();
      if (units > 0) return units;
    } catch (NumberFormatException | ArithmeticException e) {
      // Reported below, like an amount that is not positive.
    }
    throw new IllegalArgumentException("expected a positive whole number, such as 5000000 or 5e6");
  }

  /** {@return a builder with the default limits} */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return a builder with these limits} */
  public Builder toBuilder() {
    return values.copy();
  }

  /** {@return the largest heap, which includes the objects of the JDK and of a snapshot} */
  public long heap() {
    return values.heap != AS_JAVA ? values.heap : Heap.maxSize(HeapOptions.defaults());
  }

  /**
   * {@return the memory for direct buffers and {@code Unsafe.allocateMemory}; the JDK gets 8 MiB
   * more for itself}
   */
  public long directMemory() {
    return values.directMemory != AS_JAVA ? values.directMemory : heap();
  }

  /**
   * {@return the room for the guest's own classes, each of which counts as about twice the size of
   * its file}
   */
  public long classMetadata() {
    return values.classMetadata;
  }

  /**
   * {@return the CPU time of a program, or of one call} It covers all of the guest's threads, and
   * binds those again from one call to the next.
   */
  public Duration cpu() {
    return values.cpu;
  }

  /** {@return the wall time of a program, or of one call} */
  public Duration time() {
    return values.time;
  }

  /** {@return the CPU time of an isolate's whole life, over all calls} */
  public Duration totalCpu() {
    return values.totalCpu;
  }

  /**
   * {@return the work of an isolate's whole life, at one unit for each bytecode} Unlike time, the
   * count is the same in every run. {@link Long#MAX_VALUE} stands for no limit.
   */
  public long fuel() {
    return values.fuel;
  }

  /** {@return the wall time of an isolate's whole life, idle or not} */
  public Duration totalTime() {
    return values.totalTime;
  }

  /**
   * {@return the threads that may be alive at once, virtual ones and the main thread included, the
   * JDK's service threads not}
   */
  public int threads() {
    return values.threads;
  }

  /** {@return the stack of each thread, as {@code -Xss} means it} */
  public long stack() {
    return values.stack;
  }

  /**
   * {@return the stack that threads which ask for a larger one may have on top of that, all
   * together}
   */
  public long extraStack() {
    return values.extraStack;
  }

  /**
   * {@return the bytes of standard output and error together} What is captured counts for the
   * isolate's life, and what goes to a stream for one call.
   */
  public long output() {
    return values.output;
  }

  /**
   * {@return the bytes of standard output and error in one call} What a thread that the guest
   * started writes counts for every call that is under way.
   */
  public long callOutput() {
    return values.callOutput;
  }

  /** {@return the files, sockets and pipes that may be open at once} */
  public int openFiles() {
    return values.openFiles;
  }

  /** {@return the bytes that may be written to files over the isolate's life} */
  public long bytesWritten() {
    return values.bytesWritten;
  }

  /** {@return the bytes that one call may write to files, counted like {@link #callOutput}} */
  public long callBytesWritten() {
    return values.callBytesWritten;
  }

  /**
   * {@return the size of one call's arguments and result, counted at about what they take in the
   * host's heap}
   */
  public long valueSize() {
    return values.valueSize;
  }

  /** {@return how deeply an argument or result may be nested} */
  public int valueDepth() {
    return values.valueDepth;
  }

  /**
   * {@return what a guest takes that fills its heap, its direct memory, its captured output and one
   * stack} Its classes and the stacks of further threads come on top.
   */
  public Footprint footprint() {
    return new Footprint(
        Footprints.inHostHeap(0, output()),
        Footprints.outsideHostHeap(heap(), directMemory(), stack()));
  }

  /** Sets the VM's limits on memory and threads. */
  void applyTo(IsolateOptions.Builder isolate, HeapOptions.Builder heap) {
    heap.maxHeap(values.heap).maxDirectMemory(values.directMemory);
    isolate
        .stackSize(stack())
        .maxExtraStack(extraStack())
        .maxMetaspace(classMetadata())
        .maxThreads(threads());
    if (values.directMemory != AS_JAVA)
      isolate.property("sun.nio.MaxDirectMemorySize", Long.toString(values.directMemory));
  }

  /**
   * Returns these limits as options of {@code java} have changed them. The options have bounds of
   * their own.
   */
  Limits withMemoryOf(IsolateOptions isolate) {
    Builder changed = values.copy();
    changed.heap = isolate.heap().maxHeap();
    changed.directMemory = isolate.heap().maxDirectMemory();
    changed.stack = isolate.stackSize();
    changed.classMetadata = isolate.maxMetaspace();
    return new Limits(changed);
  }

  CallLimits perCall() {
    return new CallLimits(
        new Callers.Allowance(
            Meter.nanos(cpu()), Meter.nanos(time()), callOutput(), callBytesWritten()),
        valueSize(),
        valueDepth());
  }

  /** Whether these differ from the others only in what binds a single call. */
  boolean differOnlyPerCallFrom(Limits other) {
    return ofIsolate().equals(other.ofIsolate());
  }

  private List<Object> ofIsolate() {
    return List.of(
        heap(),
        directMemory(),
        classMetadata(),
        totalCpu(),
        totalTime(),
        fuel(),
        threads(),
        stack(),
        extraStack(),
        output(),
        openFiles(),
        bytesWritten());
  }

  /** Changes some limits. A value that is out of range throws {@code IllegalArgumentException}. */
  public static final class Builder implements Serializable {
    private static final long serialVersionUID = 1;

    private long heap = 256 * MEBIBYTE;
    private long directMemory = 64 * MEBIBYTE;
    private long classMetadata = 64 * MEBIBYTE;
    private Duration cpu = Duration.ofSeconds(10);
    private Duration time = Duration.ofSeconds(30);
    private Duration totalCpu = FOREVER;
    private Duration totalTime = FOREVER;
    private long fuel = Long.MAX_VALUE;
    private int threads = 64;
    private long stack = MEBIBYTE;
    private long extraStack = 32 * MEBIBYTE;
    private long output = 16 * MEBIBYTE;
    private int openFiles = 256;
    private long bytesWritten = 256 * MEBIBYTE;
    private long callOutput = Long.MAX_VALUE;
    private long callBytesWritten = Long.MAX_VALUE;
    private long valueSize = 16 * MEBIBYTE;
    private int valueDepth = 64;

    private Builder() {}

    /** Sets {@link Limits#heap}. The default is 256 MiB; from 8 MiB to 30 GiB. */
    public Builder heap(long bytes) {
      heap = inRange("heap", bytes, 8 * MEBIBYTE, HeapOptions.LARGEST_HEAP);
      return this;
    }

    /** Sets {@link Limits#directMemory}. The default is 64 MiB. */
    public Builder directMemory(long bytes) {
      directMemory = inRange("directMemory", bytes, 1, 16L << 30);
      return this;
    }

    /** Sets {@link Limits#classMetadata}. The default is 64 MiB. */
    public Builder classMetadata(long bytes) {
      classMetadata = inRange("classMetadata", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#cpu}. The default is 10 seconds. */
    public Builder cpu(Duration limit) {
      cpu = positive("cpu", limit);
      return this;
    }

    /** Sets {@link Limits#time}. The default is 30 seconds. */
    public Builder time(Duration limit) {
      time = positive("time", limit);
      return this;
    }

    /** Sets {@link Limits#totalCpu}. The default is {@link Limits#FOREVER}. */
    public Builder totalCpu(Duration limit) {
      totalCpu = positive("totalCpu", limit);
      return this;
    }

    /** Sets {@link Limits#totalTime}. The default is {@link Limits#FOREVER}. */
    public Builder totalTime(Duration limit) {
      totalTime = positive("totalTime", limit);
      return this;
    }

    /** Sets {@link Limits#fuel}. By default there is no limit, and nothing is counted. */
    public Builder fuel(long units) {
      fuel = inRange("fuel", units, 1, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#threads}. The default is 64. */
    public Builder threads(int count) {
      threads = (int) inRange("threads", count, 1, Integer.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#stack}. The default is 1 MiB. */
    public Builder stack(long bytes) {
      stack = inRange("stack", bytes, 64 << 10, 256 * MEBIBYTE);
      return this;
    }

    /** Sets {@link Limits#extraStack}. The default is 32 MiB. */
    public Builder extraStack(long bytes) {
      extraStack = inRange("extraStack", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#output}. The default is 16 MiB. */
    public Builder output(long bytes) {
      output = inRange("output", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#openFiles}. The default is 256. */
    public Builder openFiles(int count) {
      openFiles = (int) inRange("openFiles", count, 3, Integer.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#bytesWritten}. The default is 256 MiB. */
    public Builder bytesWritten(long bytes) {
      bytesWritten = inRange("bytesWritten", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#callOutput}. By default a call may use all that the isolate has left. */
    public Builder callOutput(long bytes) {
      callOutput = inRange("callOutput", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /**
     * Sets {@link Limits#callBytesWritten}. By default a call may use all that the isolate has
     * left.
     */
    public Builder callBytesWritten(long bytes) {
      callBytesWritten = inRange("callBytesWritten", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#valueSize}. The default is 16 MiB. */
    public Builder valueSize(long bytes) {
      valueSize = inRange("valueSize", bytes, 0, Long.MAX_VALUE);
      return this;
    }

    /** Sets {@link Limits#valueDepth}. The default is 64; at most 200. */
    public Builder valueDepth(int count) {
      valueDepth = (int) inRange("valueDepth", count, 1, 200);
      return this;
    }

    /** {@return the limits as they are now} */
    public Limits build() {
      return new Limits(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.heap = heap;
      copy.directMemory = directMemory;
      copy.classMetadata = classMetadata;
      copy.cpu = cpu;
      copy.time = time;
      copy.totalCpu = totalCpu;
      copy.totalTime = totalTime;
      copy.fuel = fuel;
      copy.threads = threads;
      copy.stack = stack;
      copy.extraStack = extraStack;
      copy.output = output;
      copy.openFiles = openFiles;
      copy.bytesWritten = bytesWritten;
      copy.callOutput = callOutput;
      copy.callBytesWritten = callBytesWritten;
      copy.valueSize = valueSize;
      copy.valueDepth = valueDepth;
      return copy;
    }

    private static long inRange(String name, long value, long least, long greatest) {
      if (value >= least && value <= greatest) return value;
      String range =
          greatest >= Integer.MAX_VALUE && value < least
              ? "at least " + least
              : "from " + least + " to " + greatest;
      throw new IllegalArgumentException(
          "The limit '" + name + "' must be " + range + ", not " + value);
    }

    private static Duration positive(String name, Duration value) {
      if (value.isPositive()) return value;
      throw new IllegalArgumentException("The limit '" + name + "' must be positive, not " + value);
    }
  }
}
