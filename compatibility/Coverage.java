// needs: org.jacoco:org.jacoco.core:0.8.13
import java.util.function.IntUnaryOperator;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.SessionInfoStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.LoggerRuntime;
import org.jacoco.core.runtime.RuntimeData;

/** Instruments a class with JaCoCo, runs it until it is hot, and counts the branches taken. */
public class Coverage extends ClassLoader {
  public static class Collatz implements IntUnaryOperator {
    @Override
    public int applyAsInt(int start) {
      int steps = 0;
      for (long n = start; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
        steps++;
      }
      return steps == 350 ? 0 : steps > 1000 ? -1 : steps;
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] plain = getSystemResourceAsStream("Coverage$Collatz.class").readAllBytes();
    var runtime = new LoggerRuntime();
    byte[] probed = new Instrumenter(runtime).instrument(plain, "Collatz");
    var data = new RuntimeData();
    runtime.startup(data);
    Class<?> type = new Coverage().defineClass(null, probed, 0, probed.length);
    var collatz = (IntUnaryOperator) type.getConstructor().newInstance();
    System.out.println(java.util.stream.IntStream.range(1, 100_000).map(collatz).sum());

    var probes = new ExecutionDataStore();
    data.collect(probes, new SessionInfoStore(), false);
    var coverage = new CoverageBuilder();
    new Analyzer(probes, coverage).analyzeClass(plain, "Collatz");
    coverage.getClasses().forEach(covered -> System.out.println(covered.getBranchCounter()));
  }
}
