package dev.belljar.cli.options;

import dev.belljar.Limits;
import org.jspecify.annotations.Nullable;

/** The limits that a command line or a job can set, with their names in each. */
public enum LimitOption {
  CPU("--max-cpu", "maxCpu"),
  TIME("--max-time", "maxTime"),
  FUEL("--max-fuel", "maxFuel"),
  OUTPUT("--max-output", "maxOutput"),
  THREADS("--max-threads", "maxThreads"),
  OPEN_FILES("--max-open-files", "maxOpenFiles"),
  BYTES_WRITTEN("", "maxBytesWritten"),
  HEAP("", "maxHeap"),
  STACK("", "maxStack"),
  DIRECT_MEMORY("", "maxDirectMemory");

  private final String option;
  private final String field;

  /**
   * The option is empty where there is none. For memory, a command line has the options of {@code
   * java}.
   */
  LimitOption(String option, String field) {
    this.option = option;
    this.field = field;
  }

  /** Null if there is no such option. */
  public static @Nullable LimitOption ofOption(String name) {
    for (LimitOption each : values()) if (!name.isEmpty() && each.option.equals(name)) return each;
    return null;
  }

  /** Null if a job has no such field. */
  public static @Nullable LimitOption ofField(String name) {
    for (LimitOption each : values()) if (each.field.equals(name)) return each;
    return null;
  }

  public String field() {
    return field;
  }

  /**
   * @throws IllegalArgumentException with the bare reason, if the value makes no sense
   */
  public Limits.Builder set(Limits.Builder limits, String value) {
    return switch (this) {
      case CPU -> limits.cpu(Limits.parseTime(value));
      case TIME -> limits.time(Limits.parseTime(value));
      case FUEL -> limits.fuel(Limits.parseFuel(value));
      case OUTPUT -> limits.output(Limits.parseSize(value));
      case THREADS -> limits.threads(count(value));
      case OPEN_FILES -> limits.openFiles(count(value));
      case BYTES_WRITTEN -> limits.bytesWritten(Limits.parseSize(value));
      case HEAP -> limits.heap(Limits.parseSize(value));
      case DIRECT_MEMORY -> limits.directMemory(Limits.parseSize(value));
      case STACK -> limits.stack(Limits.parseSize(value));
    };
  }

  /** As {@link #set}, with a complaint that quotes the option. Null sets nothing. */
  public void setOption(Limits.Builder limits, @Nullable String value) {
    setOption(limits, option, value);
  }

  /** Likewise, for a command that has its own name for the option. */
  public void setOption(Limits.Builder limits, String name, @Nullable String value) {
    try {
      if (value != null) set(limits, value);
    } catch (IllegalArgumentException e) {
      throw UsageException.invalid(name + "=" + value, e.getMessage());
    }
  }

  private static int count(String text) {
    try {
      int count = Integer.parseInt(text);
      if (count > 0) return count;
    } catch (NumberFormatException e) {
      // Reported below, like a number out of range.
    }
    throw new UsageException("expected a whole number from 1 to " + Integer.MAX_VALUE);
  }
}
