package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.stack.Frames;

/**
 * Decides which calls to inline. The host cannot do it for us, because it knows no guest types. A
 * call also costs more here than there, since references are spilled and reloaded around it.
 */
final class InliningPolicy {
  // Sizes count the instructions that have run, as only those are compiled.
  private static final int TRIVIAL_SIZE = 8;
  private static final int SMALL_SIZE = 28;
  private static final int HOT_SIZE = 160;

  /** A callee whose own graph had more nodes than this gains little from being inlined. */
  private static final int MAX_COMPILED_SIZE = 350;

  private static final double WARM_FREQUENCY = 0.02;
  private static final double HOT_FREQUENCY = 0.25;
  private static final double LOOP_FREQUENCY = 1.5;
  private static final long MAX_ITERATIONS = 8;
  private static final int MAX_DEPTH = 10;
  private static final int MAX_FORCED_DEPTH = 40;

  private InliningPolicy() {}

  /**
   * Whether to inline a call.
   *
   * @param frequency how often the call runs for each run of the root
   */
  static boolean inlines(
      Activation caller, InterpretedCode callee, double frequency, GraphBuilder builder) {
    VmMethod method = callee.method();
    int budget = budget(caller.parser.request, frequency);
    if (callee.profile.invocations == 0
        || caller.depth >= MAX_FORCED_DEPTH
        || caller.stackSize + Frames.interpretedSize(method.body()) > Frames.MAX_COMPILED_SIZE
        || builder.size() >= 3 * caller.parser.request.nodeBudget()) return false;
    if (method.isInliningForced()) return !builder.isCold();
    int size = callee.profile.instructionsReached();
    if (size <= TRIVIAL_SIZE && callee.profile.compiledSize < SMALL_SIZE)
      return caller.depth < 2 * MAX_DEPTH && recursions(caller, method) == 0;
    if (builder.isCold()
        || builder.size() >= budget
        || depth(caller) >= MAX_DEPTH
        || recursions(caller, method) > 1) return false;
    if (method.hasJdkAnnotation("Ljdk/internal/vm/annotation/DontInline;")) return false;
    // A long loop dwarfs the cost of the call, and would make the host compile the caller once
    // more, for its own OSR.
    if (callee.profile.backEdges > MAX_ITERATIONS * callee.profile.invocations) return false;
    int compiled = callee.profile.compiledSize;
    if (frequency >= HOT_FREQUENCY) return size <= HOT_SIZE && compiled <= MAX_COMPILED_SIZE;
    return frequency >= WARM_FREQUENCY
        && size <= SMALL_SIZE
        && compiled <= 2 * SMALL_SIZE
        && builder.size() < budget / 2;
  }

  /**
   * The node budget. A large program waits for the host's compilers, so only calls in loops get all
   * of it.
   */
  static int budget(CompileRequest request, double frequency) {
    return frequency >= LOOP_FREQUENCY ? request.nodeBudget() : request.nodeBudget() / 3;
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
