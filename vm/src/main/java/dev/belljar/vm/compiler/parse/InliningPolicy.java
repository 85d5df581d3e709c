package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.profile.MethodProfile;
import dev.belljar.vm.stack.Frames;

/**
 * Decides which calls to inline. The host cannot do it for us, because it knows no guest types. A
 * call also costs more here than there, since references are spilled and reloaded around it.
 *
 * <p>Inlining saves time in proportion to the call's frequency, and costs the host's compilers time
 * in proportion to the callee's size. So the ratio of the two must pass a bar, which rises as the
 * graph grows.
 */
final class InliningPolicy {
  // Sizes count the instructions that have run, as only those are compiled.

  /** A callee of this size makes no more code than a call of it does. */
  private static final int TRIVIAL_SIZE = 8;

  private static final int MAX_SIZE = 160;

  /** A callee whose own graph had more nodes than this gains little from being inlined. */
  private static final int MAX_COMPILED_SIZE = 350;

  /** The bar for an empty graph, as frequency for each instruction. */
  private static final double LOWEST_BAR = 1.0 / 1400;

  /** The bar is four times as high once the graph has this share of its budget. */
  private static final int BUDGET_PARTS = 3;

  /**
   * Trivial callees and method handles are inlined up to so many times the budget. They fold to
   * little, and a handle that is not inlined costs a call for each of its parts.
   */
  private static final int OVERDRAFT = 8;

  private static final int MAX_NODES = 2000;

  /**
   * A recursive method of this size spends most of its time on calls, and is inlined more often.
   */
  private static final int SMALL_RECURSION = 60;

  private static final int MAX_RECURSIONS = 3;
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
      Activation caller, InterpretedCode callee, double frequency, Node[] arguments) {
    VmMethod method = callee.method();
    MethodProfile profile = callee.profile;
    GraphBuilder builder = caller.parser.builder;
    int budget = caller.parser.request.nodeBudget();
    if (profile.invocations == 0
        || caller.depth >= MAX_FORCED_DEPTH
        || caller.stackSize + Frames.interpretedSize(method.body()) > Frames.MAX_COMPILED_SIZE
        || builder.size() >= Math.min(MAX_NODES, OVERDRAFT * budget)) return false;
    if (method.isInliningForced()) return !builder.isCold();
    int size = profile.instructionsReached();
    if (size <= TRIVIAL_SIZE && profile.compiledSize < 4 * TRIVIAL_SIZE)
      return caller.depth < 2 * MAX_DEPTH && recursions(caller, method) == 0;
    if (builder.isCold()
        || builder.size() >= budget
        || size > MAX_SIZE
        || depth(caller) >= MAX_DEPTH
        || recursions(caller, method) > (size <= SMALL_RECURSION ? MAX_RECURSIONS : 1)
        || method.hasJdkAnnotation("Ljdk/internal/vm/annotation/DontInline;")) return false;
    if (!passesLambda(builder, arguments)) {
      // A long loop dwarfs the cost of the call, and would make the host compile the caller once
      // more, for its own OSR.
      if (profile.backEdges > MAX_ITERATIONS * profile.invocations
          || profile.compiledSize > MAX_COMPILED_SIZE) return false;
    }
    return frequency >= bar(caller.parser) * Math.max(size, profile.compiledSize / 2);
  }

  /** Whether a small callee with this frequency could still be inlined. */
  static boolean hasRoom(Parser parser, double frequency) {
    return frequency >= bar(parser) * 4 * TRIVIAL_SIZE;
  }

  private static double bar(Parser parser) {
    double growth =
        1
            + (double) BUDGET_PARTS
                * parser.builder.size()
                / Math.max(1, parser.request.nodeBudget());
    return LOWEST_BAR * growth * growth;
  }

  /** The callee's own code must serve every lambda, but here it can inline this one. */
  private static boolean passesLambda(GraphBuilder builder, Node[] arguments) {
    for (Node argument : arguments) {
      VmClass type = argument.kind == Kind.REFERENCE ? builder.info(argument).exactType() : null;
      if (type != null && type.isHidden()) return true;
    }
    return false;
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
