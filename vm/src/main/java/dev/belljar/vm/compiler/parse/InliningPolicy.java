package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.Frames;

/**
 * Decides which calls to inline. The host cannot do it for us, since it knows no guest types, and a
 * call costs more here than there: references go to the frame and come back.
 */
final class InliningPolicy {
  // Sizes count the instructions that have run, as only those are compiled.
  private static final int TRIVIAL_SIZE = 8;
  private static final int SMALL_SIZE = 28;
  private static final int HOT_SIZE = 160;

  /** In nodes. A callee that came to more by itself gains little from its caller's knowledge. */
  private static final int MAX_COMPILED_SIZE = 350;

  private static final double WARM_FREQUENCY = 0.02;
  private static final double HOT_FREQUENCY = 0.25;
  private static final double LOOP_FREQUENCY = 1.5;
  private static final long MAX_ITERATIONS = 8;
  private static final int MAX_DEPTH = 10;
  private static final int MAX_FORCED_DEPTH = 40;

  private InliningPolicy() {}

  /**
   * @param frequency calls for each run of the root
   */
  static boolean inlines(
      Activation caller, InterpretedCode callee, double frequency, Builder builder) {
    VmMethod method = callee.method();
    int budget = budget(caller.parser.plan, frequency);
    if (callee.invocations() == 0
        || caller.depth >= MAX_FORCED_DEPTH
        || caller.stackSize + Frames.interpretedSize(method.body()) > Frames.MAX_COMPILED_SIZE
        || builder.size() >= 3 * caller.parser.plan.nodeBudget()) return false;
    if (method.isInliningForced()) return !builder.isCold();
    int size = callee.instructionsRun();
    if (size <= TRIVIAL_SIZE && MethodNotes.of(callee).compiledSize < SMALL_SIZE)
      return caller.depth < 2 * MAX_DEPTH && recursions(caller, method) == 0;
    if (builder.isCold()
        || builder.size() >= budget
        || depth(caller) >= MAX_DEPTH
        || recursions(caller, method) > 1) return false;
    if (method.hasJdkAnnotation("Ljdk/internal/vm/annotation/DontInline;")) return false;
    // A loop that runs long pays for its own call, and the host would compile its caller once more
    // for it.
    if (callee.backEdges() > MAX_ITERATIONS * callee.invocations()) return false;
    int compiled = MethodNotes.of(callee).compiledSize;
    if (frequency >= HOT_FREQUENCY) return size <= HOT_SIZE && compiled <= MAX_COMPILED_SIZE;
    return frequency >= WARM_FREQUENCY
        && size <= SMALL_SIZE
        && compiled <= 2 * SMALL_SIZE
        && builder.size() < budget / 2;
  }

  /**
   * The host's time to compile is what a large program waits for, so only loops get the whole
   * budget.
   */
  static int budget(Plan plan, double frequency) {
    return frequency >= LOOP_FREQUENCY ? plan.nodeBudget() : plan.nodeBudget() / 3;
  }

  private static int depth(Activation innermost) {
    int depth = 0;
    for (Activation each = innermost; each != null; each = each.caller)
      if (!each.method().isInliningForced()) depth++;
    return depth;
  }

  private static int recursions(Activation innermost, VmMethod method) {
    int count = 0;
    for (Activation each = innermost; each != null; each = each.caller)
      if (each.method() == method) count++;
    return count;
  }
}
