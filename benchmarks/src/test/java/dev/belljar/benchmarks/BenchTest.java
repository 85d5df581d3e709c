package dev.belljar.benchmarks;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BenchTest {
  @ParameterizedTest
  @CsvSource({
    "--set=kernel, no set is called kernel",
    "--seconds=-1, seconds must be",
    "--seconds-on=XINT=NaN, seconds must be",
    "--set=javac --workloads=x, not both",
    "--write queens, whole sets",
    "--write --option=-Xint, whole sets",
    "--set=kernels queens qeens, no workload matches qeens"
  })
  void refusesBeforeItMeasures(String arguments, String complaint) {
    Bench bench = CommandLine.populateCommand(new Bench(), arguments.split(" "));
    String message = String.valueOf(assertThrows(IllegalArgumentException.class, bench::call));
    assertTrue(message.contains(complaint), message);
  }
}
