package dev.belljar.vm.compiler;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.parse.MethodNotes;
import dev.belljar.vm.interpreter.InterpretedCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The compilations of one method: one series for calls, and one for each loop that has been entered
 * hot.
 */
final class History extends MethodNotes {
  /** Successive versions of the code for one entry. At most one is being compiled at a time. */
  static final class Series {
    final int entryPc;
    final AtomicBoolean compiling = new AtomicBoolean();
    volatile int versions;
    volatile int nodeBudget;
    volatile @Nullable Code code;

    Series(int entryPc, int nodeBudget) {
      this.entryPc = entryPc;
      this.nodeBudget = nodeBudget;
    }
  }

  private final Map<Integer, Series> series = new HashMap<>(2);

  History(MethodBody body) {
    super(body);
  }

  static History of(InterpretedCode code) {
    return (History) Objects.requireNonNull(code.history);
  }

  synchronized boolean hasSeries() {
    return !series.isEmpty();
  }

  /** False for a series from before the method's code was discarded. */
  synchronized boolean has(Series wanted) {
    return series.get(wanted.entryPc) == wanted;
  }

  synchronized boolean hasLoopEntry() {
    for (Series each : series.values())
      if (each.entryPc != Graph.WHOLE_METHOD && each.code != null) return true;
    return false;
  }

  synchronized Series seriesAt(int entryPc, int nodeBudget) {
    return series.computeIfAbsent(entryPc, _ -> new Series(entryPc, nodeBudget));
  }
}
