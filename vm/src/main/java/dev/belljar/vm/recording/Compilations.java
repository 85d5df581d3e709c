package dev.belljar.vm.recording;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import java.util.ArrayList;
import java.util.List;

/** What the compiler made. Of very many compilations, it keeps the first. */
public final class Compilations {
  private static final int MAX_KEPT = 10_000;

  /**
   * @param loopLine the line of the loop that got an entry of its own, zero if that is not known,
   *     or negative for a whole method
   * @param codeSize bytes of host bytecode, or zero if the result was too large to use
   */
  public record Compilation(long nanos, String method, int loopLine, int version, int codeSize) {}

  private final List<Compilation> kept = new ArrayList<>();
  private long count;

  Compilations() {}

  synchronized void add(long nanos, VmMethod method, int loopBci, int version, int codeSize) {
    if (count++ >= MAX_KEPT) return;
    CodeAttribute code = method.info().code();
    int line = loopBci < 0 || code == null ? -1 : Math.max(0, code.lineAt(loopBci));
    kept.add(new Compilation(nanos, Names.of(method), line, version, codeSize));
  }

  /** Counts all compilations, also those past the bound. */
  public synchronized long count() {
    return count;
  }

  public synchronized List<Compilation> all() {
    return List.copyOf(kept);
  }
}
