package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.classes.CompiledSites;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Callee;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.support.Boxing;
import dev.belljar.vm.compiler.support.FuelCalls;
import dev.belljar.vm.compiler.support.RuntimeCalls;
import dev.belljar.vm.compiler.support.VirtualCalls;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.stack.Frames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Emits the nodes that call out of compiled code, each with the {@link CompiledSite} that describes
 * its frame. Slow paths come after the method's blocks.
 */
final class SafepointEmitter {
  private static final HostMethod POLL = HostMethod.of(RuntimeCalls.class, "poll");
  private static final HostMethod ENTER = HostMethod.of(RuntimeCalls.class, "enter");
  private static final HostMethod OUTGROWS = HostMethod.of(RuntimeCalls.class, "outgrowsHostStack");
  private static final HostMethod MOVE = HostMethod.of(RuntimeCalls.class, "callOnLargerHostStack");
  private static final HostMethod INSTANCE = HostMethod.of(RuntimeCalls.class, "instance");
  private static final HostMethod BOX = HostMethod.of(RuntimeCalls.class, "box");
  private static final HostMethod TRY_INTEGER = HostMethod.of(Boxing.class, "tryInteger");
  private static final HostMethod TRY_LONG = HostMethod.of(Boxing.class, "tryLong");
  private static final HostMethod PAY = HostMethod.of(FuelCalls.class, "pay");
  private static final HostMethod ARRAY = HostMethod.of(RuntimeCalls.class, "array");

  /**
   * The host locals in which a failed check brings its site, and up to two arguments, to a shared
   * call.
   */
  static final int LOCALS = 3;

  private record SlowPath(Node node, Label start, Label resume) {}

  private final VmMethod method;
  private final boolean isOsr;
  private final Assembler code;
  private final int firstLocal;
  private final long firstMarker;

  /** False if there was no room to number the sites. */
  final boolean hasSites;

  private final HostLocals locals;
  private final MemoryEmitter memory;
  private final Spills spills;
  private final Function<BasicBlock, Label> labels;
  private final Map<Node, Long> markers = new HashMap<>();
  private final List<SlowPath> slowPaths = new ArrayList<>();

  SafepointEmitter(
      Graph graph,
      Spills spills,
      Assembler code,
      HostLocals locals,
      MemoryEmitter memory,
      int firstLocal,
      Function<BasicBlock, Label> labels) {
    this.code = code;
    this.firstLocal = firstLocal;
    this.locals = locals;
    this.memory = memory;
    this.spills = spills;
    this.labels = labels;
    List<Node> nodes = new ArrayList<>();
    List<CompiledSite> sites = new ArrayList<>();
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        if (!node.op.isSafepoint()) continue;
        List<Node> live = spills.at(node).live();
        int[] slots = new int[live.size()];
        Arrays.setAll(slots, i -> locals.slotOf(live.get(i)));
        nodes.add(node);
        var values = locals.recorded == null ? null : locals.recorded.describe(node, locals);
        sites.add(new CompiledSite(node.position, locals.frameSize(), slots, values));
      }
    }
    sites.add(new CompiledSite(null, locals.frameSize(), new int[0], null));
    method = graph.root.method();
    isOsr = graph.osrPc != Graph.NOT_OSR;
    CompiledSite[] all = sites.toArray(new CompiledSite[0]);
    code.keepAlive(all);
    int first = CompiledSites.add(method, all);
    hasSites = first >= 0;
    firstMarker = Frames.compiledMarker(method, first);
    for (int i = 0; i < nodes.size(); i++)
      markers.put(nodes.get(i), Frames.compiledMarker(method, first + i));
  }

  /**
   * The marker for a frame that has been deoptimised, and holds no activation or reference any
   * more.
   */
  long emptyMarker() {
    return firstMarker + markers.size();
  }

  /** Where a check jumps when it fails. */
  Label slowPathOf(Node node) {
    SlowPath path = new SlowPath(node, new Label(), new Label());
    slowPaths.add(path);
    return path.start();
  }

  /** Emits the fast path of a node that {@link Op.Effect#RARELY_CALLS}. */
  void fastPath(Node node) {
    Label slow = slowPathOf(node);
    if (node.op == Op.POLL || node.op == Op.ENTER) {
      code.pushThreadField("limit");
      if (node.op == Op.POLL) code.pushLong(0);
      else locals.pushTop();
      code.visitInsn(LCMP);
      code.visitJumpInsn(node.op == Op.POLL ? IFEQ : IFLT, slow);
    } else if (node.op == Op.NEW || node.op == Op.NEW_ARRAY) {
      memory.allocate(node, slow);
    } else {
      if (node.op == Op.OR_ELSE) locals.push(node.inputs[0]);
      else tryBox(node);
      code.visitInsn(DUP);
      locals.store(node);
      code.visitJumpInsn(IFEQ, slow);
    }
    code.target(slowPaths.getLast().resume());
  }

  private void tryBox(Node node) {
    code.pushThread();
    for (Node input : node.inputs) locals.push(input);
    code.pushInt(node.subject(VmClass.class).id());
    code.call(node.inputs[0].kind == Kind.LONG ? TRY_LONG : TRY_INTEGER);
  }

  /**
   * Emits all slow paths.
   *
   * @param embeddable whether the code may run on an embedder's thread, whose host stack is small
   */
  void slowPaths(boolean embeddable) {
    Map<String, SlowPath> sharedFaults = new LinkedHashMap<>();
    for (SlowPath path : slowPaths) {
      code.target(path.start());
      Node node = path.node();
      if (node.op == Op.ENTER && embeddable) leaveSmallHostStack();
      pay(node.fuelOwed, node.roomOwed);
      if (isPlainCheck(node))
        joinSharedFault(
            node, sharedFaults.computeIfAbsent(node.subject(HostMethod.class).name(), _ -> path));
      else slowPath(node, path.resume());
    }
    sharedFaults.values().forEach(this::sharedFault);
  }

  private void pay(int fuel, int room) {
    if (fuel == 0 && room == 0) return;
    code.pushThread();
    code.pushInt(fuel);
    code.pushInt(room);
    code.call(PAY);
  }

  /**
   * Whether a check can share one call with all others that throw the same exception. Most can, and
   * each call costs the host's compilers much time.
   */
  private static boolean isPlainCheck(Node node) {
    return node.op == Op.CHECK
        && node.landingPad == null
        && node.inputs[node.inputs.length - 1].op != Op.HOST_CONSTANT;
  }

  private void joinSharedFault(Node check, SlowPath first) {
    code.pushInt((int) (markerOf(check) - firstMarker));
    code.visitVarInsn(ISTORE, firstLocal);
    for (int i = 2; i < check.inputs.length; i++) {
      locals.push(check.inputs[i]);
      code.visitVarInsn(ISTORE, firstLocal + i - 1);
    }
    code.visitJumpInsn(GOTO, first.resume());
  }

  private void sharedFault(SlowPath first) {
    HostMethod fault = first.node().subject(HostMethod.class);
    int brought = first.node().inputs.length - 1;
    code.targetWithInts(first.resume(), firstLocal, brought);
    code.pushThread();
    locals.pushTop();
    code.visitVarInsn(ILOAD, firstLocal);
    code.visitInsn(I2L);
    code.addLong(firstMarker);
    for (int i = 1; i < brought; i++) code.visitVarInsn(ILOAD, firstLocal + i);
    code.call(fault);
    code.visitInsn(ATHROW);
  }

  private void slowPath(Node node, Label resume) {
    for (Node value : spills.at(node).unsaved()) memory.spill(value);
    Label end = protect(node);
    switch (node.op) {
      case CHECK -> callVm(node, node.subject(HostMethod.class), 2, null);
      case OR_ELSE -> callVm(node, node.subject(HostMethod.class), 1, null);
      case BOX -> {
        pushSite(node);
        locals.pushBits(node.inputs[0]);
        code.pushObject(node.subject(VmClass.class));
        code.call(BOX);
      }
      case NEW, NEW_ARRAY -> callVm(node, node.op == Op.NEW ? INSTANCE : ARRAY, 0, node.subject);
      default -> callVm(node, node.op == Op.POLL ? POLL : ENTER, 0, null);
    }
    if (node.op == Op.CHECK) code.visitInsn(ATHROW);
    code.visitLabel(end);
    if (node.op == Op.CHECK) return;
    locals.store(node);
    for (Node value : spills.at(node).cached()) memory.reload(value);
    pay(-node.fuelOwed, -node.roomOwed);
    code.visitJumpInsn(GOTO, resume);
  }

  private void leaveSmallHostStack() {
    Label stay = new Label();
    code.pushThread();
    locals.pushTop();
    code.call(OUTGROWS);
    code.visitJumpInsn(IFEQ, stay);
    code.pushThread();
    locals.pushTop();
    code.addLong(-locals.frameSize());
    code.pushObject(method);
    for (int i = 0; i < Code.MAX_DIRECT_ARGUMENTS; i++) {
      if (i < method.signature().count()) CallEmitter.loadArgument(code, i, Kind.LONG);
      else code.pushLong(0);
    }
    code.call(MOVE);
    code.visitInsn(LRETURN);
    code.target(stay);
  }

  /** Emits a node that {@link Op.Effect#CALLS}. */
  void call(Node node) {
    if (locals.recorded != null) locals.recorded.emit(node, memory);
    Label end = protect(node);
    if (node.op == Op.VM_CALL) {
      callVm(node, node.subject(HostMethod.class), 0, null);
    } else {
      callGuest(node, node.subject(Callee.class));
      CallEmitter.fromBits(code, node.kind);
    }
    code.visitLabel(end);
    locals.store(node);
  }

  private Label protect(Node node) {
    return node.landingPad == null ? new Label() : code.protect(labels.apply(node.landingPad));
  }

  private long markerOf(Node node) {
    return Objects.requireNonNull(markers.get(node));
  }

  private void pushSite(Node node) {
    code.pushThread();
    locals.pushTop();
    code.pushLong(markerOf(node));
  }

  private void callVm(
      Node node, HostMethod method, int firstArgument, @Nullable Object lastArgument) {
    pushSite(node);
    for (int i = firstArgument; i < node.inputs.length; i++) locals.push(node.inputs[i]);
    if (lastArgument != null) code.pushObject(lastArgument);
    code.call(method);
  }

  private void callGuest(Node node, Callee callee) {
    memory.writeMarker(markerOf(node));
    int count = node.inputs.length;
    if (callee instanceof Callee.LookedUp found) {
      code.pushThread();
      locals.pushTop();
      if (found.byFirst()) locals.push(node.inputs[0]);
      locals.push(node.inputs[--count]);
      code.pushObject(found.constant());
      code.call(found.lookup());
    } else {
      code.pushObject(((Callee.Known) callee).method());
      code.visitFieldInsn(
          GETFIELD, Type.getInternalName(VmMethod.class), "code", Type.getDescriptor(Code.class));
    }
    code.pushThread();
    locals.pushTop();
    for (int i = 0; i < count; i++) {
      if (i >= Code.MAX_DIRECT_ARGUMENTS) CallEmitter.loadExtraSlot(code, i);
      locals.pushBits(node.inputs[i]);
      if (i >= Code.MAX_DIRECT_ARGUMENTS) code.visitInsn(LASTORE);
    }
    String descriptor = CallEmitter.callDescriptor(count);
    if (hasSettled(callee))
      code.visitMethodInsn(
          INVOKEVIRTUAL, CallEmitter.CODE, CallEmitter.callName(count), descriptor, false);
    else
      code.visitMethodInsn(
          INVOKESTATIC,
          Type.getInternalName(VirtualCalls.class),
          "call",
          "(L" + CallEmitter.CODE + ";" + descriptor.substring(1),
          false);
  }

  /** Whether the callee's code stays what it is for as long as this code is called. */
  private boolean hasSettled(Callee callee) {
    return callee instanceof Callee.Known(VmMethod known)
        && ((known == method && !isOsr)
            || (known.code == known.baseline && !(known.code instanceof InterpretedCode)));
  }
}
