package dev.belljar.cli.options;

import dev.belljar.Limits;
import dev.belljar.grading.batch.JobLimit;
import org.jspecify.annotations.Nullable;

/** The limits that a command line can set. Their values are written as in a job. */
public enum LimitOption {
  CPU("--max-cpu", JobLimit.CPU),
  TIME("--max-time", JobLimit.TIME),
  FUEL("--max-fuel", JobLimit.FUEL),
  OUTPUT("--max-output", JobLimit.OUTPUT),
  THREADS("--max-threads", JobLimit.THREADS),
  OPEN_FILES("--max-open-files", JobLimit.OPEN_FILES),
  HEAP("", JobLimit.HEAP),
  STACK("", JobLimit.STACK);

  private final String option;
  private final JobLimit limit;

  /** The option is empty for memory, where a command line has the options of {@code java}. */
  LimitOption(String option, JobLimit limit) {
    this.option = option;
    this.limit = limit;
  }

  /** Null if there is no such option. */
  public static @Nullable LimitOption ofOption(String name) {
    for (LimitOption each : values()) if (!name.isEmpty() && each.option.equals(name)) return each;
    return null;
  }

  /** Sets the limit, or complains and quotes the option. Null sets nothing. */
  public void setOption(Limits.Builder limits, @Nullable String value) {
    setOption(limits, option, value);
  }

  /** Likewise, for a command that has its own name for the option. */
  public void setOption(Limits.Builder limits, String name, @Nullable String value) {
    try {
      if (value != null) limit.set(limits, value);
    } catch (IllegalArgumentException e) {
      throw UsageException.invalid(name + "=" + value, e.getMessage());
    }
  }
}
