package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.compiler.support.Validity;
import dev.belljar.vm.interpreter.InterpretedCode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the compiler remembers about a method, both as a root and as a callee. */
public class MethodNotes {
  private final MethodBody body;
  private volatile @Nullable ControlFlow flow;

  /** The size of its graph, with all that was inlined, when it was last compiled. */
  public volatile int compiledSize;

  /**
   * Whether compiled code has left it to the interpreter so often that its unrun code is worth
   * compiling.
   */
  public volatile boolean exitsOften;

  /** How often code has been replaced because of a check in front of one of its loops. */
  private int hoistingFailures;

  public final Validity validity = new Validity();

  protected MethodNotes(MethodBody body) {
    this.body = body;
  }

  static MethodNotes of(InterpretedCode code) {
    return (MethodNotes) Objects.requireNonNull(code.history);
  }

  ControlFlow flow() {
    ControlFlow known = flow;
    if (known == null) flow = known = new ControlFlow(body);
    return known;
  }

  public synchronized void noteHoistingFailure() {
    hoistingFailures++;
  }

  /** One failure may come from a guess that was moved, and that would have failed anywhere. */
  synchronized boolean mayHoistChecks() {
    return hoistingFailures <= 1;
  }
}
