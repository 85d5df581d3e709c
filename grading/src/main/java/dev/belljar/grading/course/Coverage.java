package dev.belljar.grading.course;

import dev.belljar.grading.guest.Runner;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Has JaCoCo instrument a submission, and adds up what its tests reach in all their isolates. */
final class Coverage {
  private static final int STACK_OF_CALL = 3;

  private final Map<String, byte[]> originals = new HashMap<>();
  private final Map<Long, ExecutionData> expected = new HashMap<>();

  /** A class that JaCoCo cannot take, such as one with a huge method, stays as it is. */
  byte[] instrument(String path, byte[] classFile) {
    try {
      byte[] changed = new Instrumenter(this::callProbes).instrument(classFile, path);
      originals.put(path, classFile);
      return changed;
    } catch (IOException refused) {
      return classFile;
    }
  }

  private int callProbes(long classId, String className, int count, MethodVisitor code) {
    expected.put(classId, new ExecutionData(classId, className, count));
    code.visitLdcInsn(classId);
    code.visitLdcInsn(count);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Runner.PROBES, "of", "(JI)[Z", false);
    return STACK_OF_CALL;
  }

  synchronized void add(Map<Long, boolean[]> probes) {
    probes.forEach(
        (id, hits) -> {
          ExecutionData sum = expected.get(id);
          if (sum != null && hits != null && hits.length == sum.getProbes().length)
            sum.merge(new ExecutionData(id, sum.getName(), hits));
        });
  }

  synchronized Grade.Lines lines() throws IOException {
    ExecutionDataStore store = new ExecutionDataStore();
    expected.values().forEach(store::put);
    CoverageBuilder builder = new CoverageBuilder();
    Analyzer analyzer = new Analyzer(store, builder);
    for (var file : originals.entrySet()) analyzer.analyzeClass(file.getValue(), file.getKey());
    ICounter lines = builder.getBundle("").getLineCounter();
    return new Grade.Lines(lines.getCoveredCount(), lines.getTotalCount());
  }
}
