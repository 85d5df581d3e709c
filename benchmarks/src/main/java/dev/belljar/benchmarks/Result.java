package dev.belljar.benchmarks;

/** What one workload did on one JVM. */
sealed interface Result {

  record Timed(String checksum, double firstMillis, double bestMillis) implements Result {}

  record Failed(String reason) implements Result {}

  /** Reads the line {@code NAME CHECKSUM FIRST BEST} with which a workload ends. */
  static Result parse(String output) {
    String[] fields = output.substring(output.lastIndexOf('\n') + 1).split(" ");
    try {
      if (fields.length == 4) {
        return new Timed(fields[1], Double.parseDouble(fields[2]), Double.parseDouble(fields[3]));
      }
    } catch (NumberFormatException e) {
      // Reported below, like a wrong number of fields.
    }
    return new Failed("unexpected output: " + output);
  }
}
