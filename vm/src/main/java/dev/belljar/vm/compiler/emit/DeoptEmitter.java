package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.LRETURN;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.support.DeoptTable;
import dev.belljar.vm.compiler.support.Deoptimizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;

/**
 * Emits deoptimisations. Each pushes its number and its values, and jumps to one shared call. A
 * method has many, and the host's compilers spend far more time on a call than on a jump.
 */
final class DeoptEmitter {
  private static final HostMethod STAGE = HostMethod.of(Deoptimizer.class, "stage");
  private static final HostMethod DEOPTIMIZE = HostMethod.of(Deoptimizer.class, "deoptimize");

  private final Assembler code;
  private final HostLocals locals;
  private final Spills spills;
  private final Map<Node, Label> guards = new LinkedHashMap<>();
  private final List<DeoptTable.Entry> entries = new ArrayList<>();

  /**
   * Where to jump with so many groups of values. Each tail hands one group over, and falls into the
   * tail before it.
   */
  private final List<Label> tails = new ArrayList<>();

  DeoptEmitter(Assembler code, HostLocals locals, Spills spills) {
    this.code = code;
    this.locals = locals;
    this.spills = spills;
  }

  /** Where a guard jumps when it fails. */
  Label failureOf(Node guard) {
    return guards.computeIfAbsent(guard, _ -> new Label());
  }

  void failures() {
    guards.forEach(
        (guard, label) -> {
          code.target(label);
          deopt(guard);
        });
  }

  void deopt(Node node) {
    code.pushInt(entries.size());
    List<Node> passed = new ArrayList<>();
    DeoptValue[] sources = new DeoptValue[node.inputs.length - node.operands()];
    Kind[] kinds = new Kind[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Node value = node.inputs[node.operands() + i];
      sources[i] = sourceOf(value, node, passed);
      kinds[i] = value.kind;
    }
    entries.add(new DeoptTable.Entry(node.subject(DeoptPoint.class), sources, kinds));
    int stages = Math.ceilDiv(passed.size(), Deoptimizer.VALUES_PER_STAGE);
    for (Node value : passed) locals.pushBits(value);
    for (int i = passed.size(); i < stages * Deoptimizer.VALUES_PER_STAGE; i++) code.pushLong(0);
    while (tails.size() <= stages) tails.add(new Label());
    code.visitJumpInsn(GOTO, tails.get(stages));
  }

  private DeoptValue sourceOf(Node value, Node deopt, List<Node> passed) {
    if (value.isConstant()) return new DeoptValue.Constant(value.number);
    if (value.op == Op.DEOPT_VALUE) return value.subject(DeoptValue.class);
    if (spills.isInFrame(value, deopt)) return new DeoptValue.Spilled(locals.offsetOf(value));
    if (locals.recorded != null && locals.recorded.sourceOf(value, deopt) instanceof DeoptValue at)
      return at;
    if (!passed.contains(value)) passed.add(value);
    return new DeoptValue.Passed(passed.indexOf(value));
  }

  /** Emits the shared tails, which must come after all other code. */
  void tails(Graph graph, long marker) {
    if (entries.isEmpty()) return;
    for (int stages = tails.size() - 1; stages > 0; stages--) {
      code.targetWithOperands(tails.get(stages), stages * Deoptimizer.VALUES_PER_STAGE);
      code.pushThread();
      code.pushInt((stages - 1) * Deoptimizer.VALUES_PER_STAGE);
      code.call(STAGE);
    }
    code.targetWithOperands(tails.getFirst(), 0);
    code.pushThread();
    locals.pushTop();
    code.pushObject(
        new DeoptTable(
            List.copyOf(entries),
            marker,
            locals.frameSize(),
            graph.osrPc != Graph.NOT_OSR,
            graph.onDeopt));
    code.call(DEOPTIMIZE);
    code.visitInsn(LRETURN);
  }

  /**
   * The operand stack slots for the number, the values and the arguments of the call that takes
   * them.
   */
  int maxStack() {
    return 1 + 2 * Deoptimizer.VALUES_PER_STAGE * tails.size();
  }
}
