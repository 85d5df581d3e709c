package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.passes.Variables;
import dev.belljar.vm.compiler.support.Helpers;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.Frames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** Lays out a graph's blocks, cold ones last, and writes their nodes. */
final class MethodEmitter {
  private static final HostMethod TAKE_EXCEPTION = HostMethod.of(Helpers.class, "takeException");
  private static final HostMethod RAISE = HostMethod.of(Helpers.class, "raise");

  /**
   * What a call takes at most: the callee, the thread, the frame, the arguments and an extra one.
   */
  private static final int CALL_STACK = 4 + 2 * Code.MAX_DIRECT_ARGUMENTS + 8;

  /**
   * Pays for the fixed part of a host frame. The host's quick compiler also gives most values a
   * slot of their own.
   */
  private static final int MIN_FRAME_SIZE = 20;

  private static final int NODES_PER_FRAME_BYTE = 8;

  private final Graph graph;
  private final Assembler code;
  private final Values values;
  private final MemoryAccess memory;
  private final CallsOut callsOut;
  private final ExitEmitter exits;
  private final Label[] labels;
  private final int arguments;
  private final boolean embeddable;
  private int maxStack = CALL_STACK;

  MethodEmitter(
      Graph graph,
      Variables variables,
      Spills spills,
      Assembler code,
      int arguments,
      @Nullable Memory only) {
    this.graph = graph;
    this.code = code;
    this.arguments = arguments;
    this.embeddable = only == null;

    int firstFree = CallEmitter.firstFreeLocal(arguments);
    this.values =
        new Values(
            code,
            variables,
            firstFree + MemoryAccess.LOCALS + CallsOut.LOCALS,
            MIN_FRAME_SIZE + graph.size() / NODES_PER_FRAME_BYTE);
    this.memory = new MemoryAccess(code, values, only, firstFree);
    this.exits = new ExitEmitter(code, values, spills);
    this.labels = new Label[graph.blocks().size()];
    Arrays.setAll(labels, _ -> new Label());
    this.callsOut =
        new CallsOut(
            graph,
            spills,
            code,
            values,
            memory,
            firstFree + MemoryAccess.LOCALS,
            block -> labels[block.index]);
  }

  int frameSize() {
    return values.frameSize();
  }

  /** Returns the label at the end of the code. */
  Label emit() {
    List<Object> types = new ArrayList<>(List.of(TOP, CallEmitter.CONTEXT));
    types.addAll(Collections.nCopies(1 + CallEmitter.directCount(arguments), LONG));
    Probe.emit(code);
    memory.initialize(types);
    // These are never live at a label, except where a shared slow path says otherwise.
    types.addAll(Collections.nCopies(CallsOut.LOCALS, TOP));
    values.initialize(types);
    code.declareLocals(types);

    List<Block> layout = new ArrayList<>();
    for (Block block : graph.blocks())
      if (!block.cold && skipJumps(block) == block) layout.add(block);
    for (Block block : graph.blocks())
      if (block.cold && skipJumps(block) == block) layout.add(block);
    for (int i = 0; i < layout.size(); i++) {
      Block block = layout.get(i);
      if (block.isLanding()) code.handler(labels[block.index]);
      else code.target(labels[block.index]);
      for (int n = 0; n < block.nodes.size() - 1; n++) node(block.nodes.get(n));
      end(block, i + 1 < layout.size() ? layout.get(i + 1) : null);
    }
    exits.failures();
    callsOut.slowPaths(embeddable);
    exits.tails(graph, callsOut.emptyMarker());
    Label end = new Label();
    code.visitLabel(end);
    code.visitMaxs(Math.max(maxStack, exits.maxStack()), values.localCount());
    return end;
  }

  private void node(Node node) {
    switch (node.op) {
      case LOAD, LOAD_ELEMENT, LOAD_ROOT -> memory.load(node);
      case STORE, STORE_ELEMENT -> memory.store(node);
      case POINTER -> memory.pointer(node);
      case SPILL -> memory.spill(node.inputs[0]);
      case RELOAD -> memory.reload(node.inputs[0]);
      case INTERPRETED_SLOT ->
          memory.loadNearFrame(interpretedFrame() + (int) node.number * Frames.SLOT, node);
      case CHECK -> jumpIf(node, node.condition.negate(), callsOut.slowPathOf(node));
      case OR_ELSE, NEW, NEW_ARRAY, BOX, POLL, ENTER -> callsOut.fastPath(node);
      case GUARD -> jumpIf(node, node.condition.negate(), exits.failureOf(node));
      case VM_CALL, CALL -> callsOut.call(node);
      default -> {
        compute(node);
        values.store(node);
      }
    }
  }

  private void compute(Node node) {
    if (node.op == Op.PARAMETER) {
      CallEmitter.loadArgument(code, (int) node.number, node.kind);
    } else if (node.op == Op.COMPUTE) {
      for (Node input : node.inputs) values.push(input);
      code.visitInsn((int) node.number);
    } else {
      HostMethod method = node.op == Op.CAUGHT ? TAKE_EXCEPTION : node.subject(HostMethod.class);
      if (method.takesThread()) code.pushThread();
      for (Node input : node.inputs) values.push(input);
      maxStack = Math.max(maxStack, 1 + 2 * node.inputs.length);
      code.call(method);
    }
  }

  /** The offset of the frame that a loop entry takes over, which lies just below this one. */
  private int interpretedFrame() {
    return -values.frameSize() - Frames.interpretedSize(graph.root.method().body());
  }

  private void end(Block block, @Nullable Block next) {
    Node node = block.last();
    switch (node.op) {
      case GOTO -> {
        setPhis(block, block.successors.getFirst());
        jump(block.successors.getFirst(), next);
      }
      case BRANCH -> {
        int taken = skipJumps(block.successors.get(0)) == next ? 1 : 0;
        jumpIf(
            node,
            taken == 0 ? node.condition : node.condition.negate(),
            labelOf(block.successors.get(taken)));
        jump(block.successors.get(1 - taken), next);
      }
      case SWITCH -> choose(node, block.successors);
      case RETURN -> {
        if (node.inputs.length == 0) code.pushLong(0);
        else values.pushBits(node.inputs[0]);
        code.visitInsn(LRETURN);
      }
      case THROW -> {
        code.pushThread();
        values.push(node.inputs[0]);
        code.call(RAISE);
        code.visitInsn(ATHROW);
      }
      case EXIT -> exits.exit(node);
      default -> {
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ATHROW);
      }
    }
  }

  /** All at once, by way of the operand stack. */
  private void setPhis(Block from, Block to) {
    List<Node> changed = changedPhis(from, to);
    maxStack = Math.max(maxStack, 2 * changed.size() + 2);
    for (Node phi : changed) values.push(phi.inputs[to.predecessors.indexOf(from)]);
    for (Node phi : changed.reversed()) values.store(phi);
  }

  private List<Node> changedPhis(Block from, Block to) {
    List<Node> changed = new ArrayList<>(0);
    int edge = to.phis.isEmpty() ? 0 : to.predecessors.indexOf(from);
    for (Node phi : to.phis) if (!values.shareLocal(phi, phi.inputs[edge])) changed.add(phi);
    return changed;
  }

  /** Follows blocks that only jump. Every loop has a poll, so this ends. */
  private Block skipJumps(Block block) {
    while (block != graph.entry
        && block.nodes.size() == 1
        && block.last().op == Op.GOTO
        && changedPhis(block, block.successors.getFirst()).isEmpty()) {
      block = block.successors.getFirst();
    }
    return block;
  }

  private Label labelOf(Block block) {
    return labels[skipJumps(block).index];
  }

  private void jump(Block target, @Nullable Block next) {
    if (skipJumps(target) != next) code.visitJumpInsn(GOTO, labelOf(target));
  }

  /** Compares the node's first two inputs. */
  private void jumpIf(Node node, Condition condition, Label label) {
    if (condition == Condition.BELOW || condition == Condition.NOT_BELOW) {
      // As longs, the index unsigned. The host's own idioms for this take more registers or more
      // branches.
      values.push(node.inputs[0]);
      code.visitInsn(I2L);
      code.pushLong(0xffffffffL);
      code.visitInsn(LAND);
      values.pushBits(node.inputs[1]);
      code.visitInsn(LCMP);
      code.jumpIf(
          condition == Condition.BELOW ? Condition.LESS : Condition.GREATER_OR_EQUAL, true, label);
      return;
    }
    values.push(node.inputs[0]);
    if (!node.inputs[1].isZero()) values.push(node.inputs[1]);
    code.jumpIf(condition, node.inputs[1].isZero(), label);
  }

  private void choose(Node node, List<Block> successors) {
    int[] keys = node.subject(int[].class);
    Label[] targets = new Label[keys.length];
    Arrays.setAll(targets, i -> labelOf(successors.get(i)));
    Label otherwise = labelOf(successors.getLast());
    values.push(node.inputs[0]);
    boolean dense = keys.length > 0 && (long) keys[keys.length - 1] - keys[0] == keys.length - 1;
    if (dense) code.visitTableSwitchInsn(keys[0], keys[keys.length - 1], otherwise, targets);
    else code.visitLookupSwitchInsn(otherwise, keys, targets);
  }
}
