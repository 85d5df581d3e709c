package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.LCMP;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.LocalAllocation;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.stack.Frames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Lays out a graph's blocks, cold ones last, and writes their nodes. */
final class MethodEmitter {
  private static final HostMethod TAKE_EXCEPTION = HostMethod.of(LeafCalls.class, "takeException");
  private static final HostMethod RAISE = HostMethod.of(LeafCalls.class, "raise");

  /**
   * The most operand slots that a call takes: the callee, the thread, the frame, the arguments and
   * an extra one.
   */
  private static final int CALL_STACK = 4 + 2 * Code.MAX_DIRECT_ARGUMENTS + 8;

  /**
   * The bytes of guest frame that pay for the fixed part of a host frame. The host's C1 compiler
   * also gives most values a stack slot of their own.
   */
  private static final int MIN_FRAME_SIZE = 20;

  private static final int NODES_PER_FRAME_BYTE = 8;

  private final Graph graph;
  private final Assembler code;
  private final HostLocals locals;
  private final MemoryEmitter memory;
  private final SafepointEmitter safepoints;
  private final DeoptEmitter deopts;
  private final Label[] labels;
  private final int arguments;
  private final boolean embeddable;
  private int maxStack = CALL_STACK;

  MethodEmitter(
      Graph graph, LocalAllocation allocation, Spills spills, Assembler code, int arguments) {
    this.graph = graph;
    this.code = code;
    this.arguments = arguments;
    this.embeddable = graph.target.isEmbeddable();

    int firstFree = CallEmitter.firstFreeLocal(arguments);
    this.locals =
        new HostLocals(
            code,
            allocation,
            firstFree + MemoryEmitter.LOCALS + SafepointEmitter.LOCALS,
            MIN_FRAME_SIZE + graph.size() / NODES_PER_FRAME_BYTE,
            graph.isDebugged ? new RecordedCalls(graph) : null);
    this.memory = new MemoryEmitter(code, locals, graph.target, firstFree);
    this.deopts = new DeoptEmitter(code, locals, spills);
    this.labels = new Label[graph.blocks().size()];
    Arrays.setAll(labels, _ -> new Label());
    this.safepoints =
        new SafepointEmitter(
            graph,
            spills,
            code,
            locals,
            memory,
            firstFree + MemoryEmitter.LOCALS,
            block -> labels[block.index]);
  }

  /** Whether the frame is small enough, and its sites have their numbers. */
  boolean fits() {
    return locals.frameSize() <= Frames.MAX_COMPILED_SIZE && safepoints.hasSites;
  }

  /** Returns the label at the end of the code. */
  Label emit() {
    List<Object> types = new ArrayList<>(List.of(TOP, CallEmitter.CONTEXT));
    types.addAll(Collections.nCopies(1 + CallEmitter.directCount(arguments), LONG));
    Probe.emit(code);
    memory.initialize(types);
    // These are never live at a label, except where a shared slow path says otherwise.
    types.addAll(Collections.nCopies(SafepointEmitter.LOCALS, TOP));
    locals.initialize(types);
    code.declareLocals(types);

    List<BasicBlock> layout = new ArrayList<>();
    for (BasicBlock block : graph.blocks())
      if (!block.cold && skipJumps(block) == block) layout.add(block);
    for (BasicBlock block : graph.blocks())
      if (block.cold && skipJumps(block) == block) layout.add(block);
    for (int i = 0; i < layout.size(); i++) {
      BasicBlock block = layout.get(i);
      if (block.isLandingPad()) code.handler(labels[block.index]);
      else code.target(labels[block.index]);
      for (int n = 0; n < block.nodes.size() - 1; n++) node(block.nodes.get(n));
      end(block, i + 1 < layout.size() ? layout.get(i + 1) : null);
    }
    deopts.failures();
    safepoints.slowPaths(embeddable);
    deopts.tails(graph, safepoints.emptyMarker());
    Label end = new Label();
    code.visitLabel(end);
    code.visitMaxs(Math.max(maxStack, deopts.maxStack()), locals.localCount());
    return end;
  }

  private void node(Node node) {
    switch (node.op) {
      case LOAD, LOAD_ELEMENT, LOAD_ROOT, UNSAFE_LOAD -> memory.load(node);
      case STORE, STORE_ELEMENT, UNSAFE_STORE -> memory.store(node);
      case STAGE_ELEMENT -> memory.stage(node);
      case POINTER, MASKED_POINTER -> memory.pointer(node);
      case SPILL -> memory.spill(node.inputs[0]);
      case RELOAD -> memory.reload(node.inputs[0]);
      case OSR_VALUE ->
          memory.loadNearFrame(interpretedFrame() + (int) node.number * Frames.SLOT, node);
      case CHECK -> jumpIf(node, node.condition.negate(), safepoints.slowPathOf(node));
      case OR_ELSE, NEW, NEW_ARRAY, BOX, POLL, ENTER -> safepoints.fastPath(node);
      case GUARD -> jumpIf(node, node.condition.negate(), deopts.failureOf(node));
      case VM_CALL, CALL -> safepoints.call(node);
      default -> {
        compute(node);
        locals.store(node);
      }
    }
  }

  private void compute(Node node) {
    if (node.op == Op.PARAMETER) {
      CallEmitter.loadArgument(code, (int) node.number, node.kind);
    } else if (node.op == Op.IS_OVERRIDDEN) {
      code.pushObject(node.subject(VmMethod.class));
      code.visitFieldInsn(GETFIELD, Type.getInternalName(VmMethod.class), "overridden", "Z");
    } else if (node.op == Op.COMPUTE) {
      for (Node input : node.inputs) locals.push(input);
      code.visitInsn((int) node.number);
    } else {
      HostMethod method = node.op == Op.CAUGHT ? TAKE_EXCEPTION : node.subject(HostMethod.class);
      if (method.takesThread()) code.pushThread();
      for (Node input : node.inputs) locals.push(input);
      maxStack = Math.max(maxStack, 1 + 2 * node.inputs.length);
      code.call(method);
    }
  }

  /**
   * The offset of the interpreted frame that OSR code takes over, which lies just below this one.
   */
  private int interpretedFrame() {
    return -locals.frameSize() - Frames.interpretedSize(graph.root.method().body());
  }

  private void end(BasicBlock block, @Nullable BasicBlock next) {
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
        else locals.pushBits(node.inputs[0]);
        code.visitInsn(LRETURN);
      }
      case THROW -> {
        code.pushThread();
        locals.push(node.inputs[0]);
        code.call(RAISE);
        code.visitInsn(ATHROW);
      }
      case DEOPTIMIZE -> deopts.deopt(node);
      default -> {
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ATHROW);
      }
    }
  }

  /** Sets all phis at once, by way of the operand stack, since one may be the input of another. */
  private void setPhis(BasicBlock from, BasicBlock to) {
    List<Node> changed = changedPhis(from, to);
    maxStack = Math.max(maxStack, 2 * changed.size() + 2);
    for (Node phi : changed) locals.push(phi.inputs[to.predecessors.indexOf(from)]);
    for (Node phi : changed.reversed()) locals.store(phi);
  }

  private List<Node> changedPhis(BasicBlock from, BasicBlock to) {
    List<Node> changed = new ArrayList<>(0);
    int edge = to.phis.isEmpty() ? 0 : to.predecessors.indexOf(from);
    for (Node phi : to.phis) if (!locals.shareLocal(phi, phi.inputs[edge])) changed.add(phi);
    return changed;
  }

  /** Follows blocks that only jump. Every loop has a poll, so this ends. */
  private BasicBlock skipJumps(BasicBlock block) {
    while (block != graph.entry
        && block.nodes.size() == 1
        && block.last().op == Op.GOTO
        && changedPhis(block, block.successors.getFirst()).isEmpty()) {
      block = block.successors.getFirst();
    }
    return block;
  }

  private Label labelOf(BasicBlock block) {
    return labels[skipJumps(block).index];
  }

  private void jump(BasicBlock target, @Nullable BasicBlock next) {
    if (skipJumps(target) != next) code.visitJumpInsn(GOTO, labelOf(target));
  }

  /** Compares the node's first two inputs. */
  private void jumpIf(Node node, Condition condition, Label label) {
    if (condition == Condition.BELOW || condition == Condition.NOT_BELOW) {
      // An address needs its index as an unsigned long anyway. The usual idiom, which adds
      // MIN_VALUE to both sides, would keep those sums alive for the host's deoptimisation.
      memory.pushUnsigned(node.inputs[0]);
      memory.pushUnsigned(node.inputs[1]);
      code.visitInsn(LCMP);
      code.jumpIf(
          condition == Condition.BELOW ? Condition.LESS : Condition.GREATER_OR_EQUAL, true, label);
      return;
    }
    locals.push(node.inputs[0]);
    if (!node.inputs[1].isZero()) locals.push(node.inputs[1]);
    code.jumpIf(condition, node.inputs[1].isZero(), label);
  }

  private void choose(Node node, List<BasicBlock> successors) {
    int[] keys = node.subject(int[].class);
    Label[] targets = new Label[keys.length];
    Arrays.setAll(targets, i -> labelOf(successors.get(i)));
    Label otherwise = labelOf(successors.getLast());
    locals.push(node.inputs[0]);
    boolean dense = keys.length > 0 && (long) keys[keys.length - 1] - keys[0] == keys.length - 1;
    if (dense) code.visitTableSwitchInsn(keys[0], keys[keys.length - 1], otherwise, targets);
    else code.visitLookupSwitchInsn(otherwise, keys, targets);
  }
}
