package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.LRETURN;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.ir.Source;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.support.ExitTable;
import dev.belljar.vm.compiler.support.Exits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;

/**
 * Each exit pushes its number and its values, and jumps to one shared call. A method has many, and
 * the host's compilers spend far more on a call than on a jump.
 */
final class ExitEmitter {
  private static final HostMethod STAGE = HostMethod.of(Exits.class, "stage");
  private static final HostMethod LEAVE = HostMethod.of(Exits.class, "leave");

  private final Assembler code;
  private final Values values;
  private final Spills spills;
  private final Map<Node, Label> guards = new LinkedHashMap<>();
  private final List<ExitTable.Entry> entries = new ArrayList<>();

  /**
   * Where to go with so many stages' worth of values. Each tail stages one, and runs into the one
   * before.
   */
  private final List<Label> tails = new ArrayList<>();

  ExitEmitter(Assembler code, Values values, Spills spills) {
    this.code = code;
    this.values = values;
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
          exit(guard);
        });
  }

  void exit(Node node) {
    code.pushInt(entries.size());
    List<Node> passed = new ArrayList<>();
    Source[] sources = new Source[node.inputs.length - node.operands()];
    Kind[] kinds = new Kind[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Node value = node.inputs[node.operands() + i];
      sources[i] = sourceOf(value, node, passed);
      kinds[i] = value.kind;
    }
    entries.add(new ExitTable.Entry(node.subject(Exit.class), sources, kinds));
    int stages = Math.ceilDiv(passed.size(), Exits.VALUES_PER_STAGE);
    for (Node value : passed) values.pushBits(value);
    for (int i = passed.size(); i < stages * Exits.VALUES_PER_STAGE; i++) code.pushLong(0);
    while (tails.size() <= stages) tails.add(new Label());
    code.visitJumpInsn(GOTO, tails.get(stages));
  }

  private Source sourceOf(Node value, Node exit, List<Node> passed) {
    if (value.isConstant()) return new Source.Constant(value.number);
    if (value.op == Op.RECIPE) return value.subject(Source.class);
    if (spills.isInFrame(value, exit)) return new Source.Spilled(values.offsetOf(value));
    if (!passed.contains(value)) passed.add(value);
    return new Source.Passed(passed.indexOf(value));
  }

  /** Comes after all other code. */
  void tails(Graph graph, long marker) {
    if (entries.isEmpty()) return;
    for (int stages = tails.size() - 1; stages > 0; stages--) {
      code.targetWithOperands(tails.get(stages), stages * Exits.VALUES_PER_STAGE);
      code.pushThread();
      code.pushInt((stages - 1) * Exits.VALUES_PER_STAGE);
      code.call(STAGE);
    }
    code.targetWithOperands(tails.getFirst(), 0);
    code.pushThread();
    values.pushTop();
    code.pushObject(
        new ExitTable(
            List.copyOf(entries),
            marker,
            values.frameSize(),
            graph.entryPc != Graph.WHOLE_METHOD,
            graph.onExit));
    code.call(LEAVE);
    code.visitInsn(LRETURN);
  }

  /** In slots: the number, the values, and the arguments of the call that takes them. */
  int maxStack() {
    return 1 + 2 * Exits.VALUES_PER_STAGE * tails.size();
  }
}
