package dev.belljar.grading.batch;

import dev.belljar.Limits;
import org.jspecify.annotations.Nullable;

/** The limits that a job can set, and how their values are written. */
public enum JobLimit {
  CPU("maxCpu"),
  TIME("maxTime"),
  FUEL("maxFuel"),
  OUTPUT("maxOutput"),
  THREADS("maxThreads"),
  OPEN_FILES("maxOpenFiles"),
  BYTES_WRITTEN("maxBytesWritten"),
  HEAP("maxHeap"),
  STACK("maxStack"),
  DIRECT_MEMORY("maxDirectMemory");

  private final String field;

  JobLimit(String field) {
    this.field = field;
  }

  /** Null if a job has no such field. */
  static @Nullable JobLimit ofField(String name) {
    for (JobLimit each : values()) if (each.field.equals(name)) return each;
    return null;
  }

  String field() {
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

  private static int count(String text) {
    try {
      int count = Integer.parseInt(text);
      if (count > 0) return count;
    } catch (NumberFormatException e) {
      // Reported below, like a number out of range.
    }
    throw new IllegalArgumentException("expected a whole number from 1 to " + Integer.MAX_VALUE);
  }
}
