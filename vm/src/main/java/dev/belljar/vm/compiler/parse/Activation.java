package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.ControlFlow;
import dev.belljar.vm.bytecode.ControlFlow.BytecodeBlock;
import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsic;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsics;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.InvokeSite;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.stack.Frames;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One method being parsed, as the root or inlined: its abstract frame, its blocks and its ways out.
 */
final class Activation {
  /** A profile of fewer runs is no ground for speculation. */
  private static final int MIN_RUNS_TO_SPECULATE = 20;

  /** A block is cold if it runs less than once in so many calls of its method. */
  private static final int RARE = 200;

  final Parser parser;
  final InterpretedCode code;
  final MethodBody body;
  final @Nullable Activation caller;
  final int depth;

  /**
   * The bytes of the interpreted frames that a deoptimisation here writes before any stack check.
   */
  final int stackSize;

  /** About how often this activation runs for each run of the root. */
  final double frequency;

  private final GraphBuilder builder;
  private final ControlFlow flow;
  private final @Nullable Position callerPosition;
  private final @Nullable Merge[] merges;
  private final Merge returns;
  private final LandingPads landingPads;

  /**
   * Whether this activation has general code in place of speculation. Only unlinked code
   * deoptimises.
   */
  final boolean compilesUnreached;

  /** The locals, then the operands. A wide value is in the first of its two slots. */
  private @Nullable Node[] slots;

  private int top;
  int pc;

  /**
   * The frame state of the callers, made when the first deoptimisation in this activation needs it.
   */
  private @Nullable LiveState callerState;

  /**
   * A second header for the loop at which OSR code starts, for that loop's own back edges. The
   * loops around it come back to the first header, so this one stays a loop with invariants of its
   * own.
   */
  private @Nullable Merge osrLoop;

  private final boolean wasColdOnEntry;

  /** The blocks that have been parsed. A jump to one of them is a back edge. */
  private final BitSet passed = new BitSet();

  Activation(Parser parser, InterpretedCode code, @Nullable Activation caller, double frequency) {
    this.parser = parser;
    this.code = code;
    this.caller = caller;
    this.frequency = frequency;
    this.builder = parser.builder;
    builder.graph.methods.add(code);
    code.profile.forgetStartUpIfMature();
    this.body = code.method().body();
    if (builder.debug != null) body.keepAllLocals();
    this.flow = body.controlFlow();
    this.wasColdOnEntry = builder.isCold();
    this.depth = caller == null ? 0 : caller.depth + 1;
    this.stackSize = (caller == null ? 0 : caller.stackSize) + Frames.interpretedSize(body);
    this.callerPosition = caller == null ? null : caller.position();
    this.merges = new Merge[body.length()];
    this.returns = new Merge(builder);
    this.landingPads = new LandingPads(this, builder);
    this.compilesUnreached =
        caller == null ? parser.request.compilesUnreached() : code.profile.deoptimizesOften();
    this.slots = new Node[body.maxLocals() + body.maxStack()];
    this.top = body.maxLocals();
  }

  VmMethod method() {
    return code.method();
  }

  VmClass holder() {
    return code.method().holder();
  }

  private boolean isOsr() {
    return caller == null && parser.request.osrPc() != Graph.NOT_OSR;
  }

  boolean maySpeculate(int runs) {
    return !compilesUnreached && runs >= MIN_RUNS_TO_SPECULATE;
  }

  /**
   * Whether the current instruction calls this very method, and not a handle that leads to it, so
   * that the interpreter could repeat the call with the method's arguments.
   */
  boolean mayDeoptimizeAtCall(VmMethod callee) {
    InvokeSite site = code.site(pc);
    return !compilesUnreached
        && site != null
        && site.target() instanceof CallTarget.Direct direct
        && direct.method() == callee;
  }

  /** Whether a handler of this activation, or of one that it is inlined into, covers the cursor. */
  boolean isInTry() {
    return !flow.blockAt(Math.min(pc, body.length() - 1)).handlers.isEmpty()
        || (caller != null && caller.isInTry());
  }

  Position position() {
    return new Position(method().original(), pc, callerPosition);
  }

  /** Where an exception thrown at the cursor goes, or null if it leaves the compiled code. */
  @Nullable BasicBlock landingPad() {
    BytecodeBlock block = flow.blockAt(pc);
    if (!block.handlers.isEmpty())
      return landingPads.blockFor(block, pc, locals(block.liveInHandlers));
    return caller == null ? null : caller.landingPad();
  }

  void parseAsRoot() {
    builder.activation = this;
    if (isOsr()) takeOverFrame();
    else takeParameters();
    Node result = parseBlocks();
    if (result.kind == Kind.VOID) builder.end(Op.RETURN, null);
    else builder.end(Op.RETURN, null, result);
  }

  private void takeParameters() {
    Signature signature = method().signature();
    List<String> descriptors = Descriptors.parameters(method().descriptor());
    int first = signature.count() - descriptors.size();
    Node[] arguments = new Node[signature.count()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = builder.add(Op.PARAMETER, signature.argument(i).onStack(), null);
      arguments[i].number = i;
      if (i < first)
        builder.describe(
            arguments[i], ReferenceInfo.declared(holder()).and(ReferenceInfo.NON_NULL));
      else builder.describe(arguments[i], parser.declared(holder(), descriptors.get(i - first)));
    }
    setArguments(arguments);
    builder.add(Op.ENTER, Kind.VOID, null);
    if (builder.debug != null) builder.debug.testEpoch(this);
    if (parser.stopsIn(method())) return;
    PartialIntrinsic intrinsic = PartialIntrinsics.find(method());
    if (intrinsic != null) parser.intrinsics.callPartial(intrinsic, method(), arguments, returns);
  }

  private void takeOverFrame() {
    pc = parser.request.osrPc();
    Kind[] kinds = body.states().kindsBefore(pc);
    BitSet live = flow.blockAt(pc).live;
    top = kinds.length;
    for (int slot = 0; slot < top; slot++) {
      if (kinds[slot] == Kind.VOID || (slot < body.maxLocals() && !live.get(slot))) continue;
      Node value = builder.add(Op.OSR_VALUE, kinds[slot], null);
      value.number = slot;
      slots[slot] = value;
    }
    // One test of the stack room here serves all the code.
    if (parser.isMetered()) FuelCounting.checkpoint(this);
  }

  /** Parses the method in place of a call, and leaves the cursor after it. */
  Node parseInlined(Node[] arguments) {
    setArguments(arguments);
    builder.activation = this;
    Node result = parseBlocks();
    builder.activation = caller;
    return result;
  }

  private void setArguments(Node[] arguments) {
    int slot = 0;
    for (Node argument : arguments) {
      slots[slot] = argument;
      slot += argument.kind.slots();
    }
  }

  private Node parseBlocks() {
    ControlFlow.Order order = flow.orderFrom(pc);
    Facts onEntry = builder.facts();
    Instructions instructions = new Instructions(this);
    jump(pc);
    for (BytecodeBlock block : order.blocks()) {
      if (block.isHandler) landingPads.dispatchAll(onEntry);
      if (!enter(block)) continue;
      if (order.loops().containsKey(block)) {
        boolean startsOsr = isOsr() && pc == parser.request.osrPc();
        Unrolling unrolling = startsOsr ? null : Unrolling.of(this, block, order);
        if (unrolling != null && !unroll(unrolling, instructions)) continue;
        openLoop(Objects.requireNonNull(merges[block.start]), order, onEntry);
        if (startsOsr) {
          osrLoop = new Merge(builder);
          openLoop(osrLoop, order, onEntry);
        }
        if (builder.debug != null) builder.debug.testEpoch(this);
      }
      parse(block, instructions);
    }
    landingPads.dispatchAll(onEntry);
    return returns.openWith(method().signature().result());
  }

  /** Moves the cursor to the start of a block. Returns false if no path leads there. */
  private boolean enter(BytecodeBlock block) {
    passed.set(block.index);
    Merge merge = merges[block.start];
    if (merge == null || !merge.isReached()) return false;
    restore(merge.open());
    pc = block.start;
    return true;
  }

  private void parse(BytecodeBlock block, Instructions instructions) {
    if (!compilesUnreached) applyProfile(block);
    for (; pc < block.end && builder.isReachable(); pc++) instructions.parse();
    if (builder.isReachable()) jump(block.end);
  }

  /**
   * Parses the iterations of the loop at the cursor, each with a forward jump to the next. Returns
   * whether the loop may go on. The cursor is then at its header again.
   */
  private boolean unroll(Unrolling unrolling, Instructions instructions) {
    BytecodeBlock header = unrolling.blocks().getFirst();
    List<BytecodeBlock> rest = unrolling.blocks().subList(1, unrolling.blocks().size());
    // The last round has only the test that ends the loop.
    for (int round = 0; round <= unrolling.iterations(); round++) {
      forget(header);
      parse(header, instructions);
      for (BytecodeBlock block : rest) if (enter(block)) parse(block, instructions);
      rest.forEach(this::forget);
      if (!enter(header)) return false;
    }
    return true;
  }

  private void forget(BytecodeBlock block) {
    merges[block.start] = null;
    passed.clear(block.index);
  }

  /** Leaves out a block that has not run since start-up, and marks one that seldom does as cold. */
  private void applyProfile(BytecodeBlock block) {
    int runs = code.profile.wasReached(block.start) ? Integer.MAX_VALUE : 0;
    for (int at = block.start; at < block.end && runs == Integer.MAX_VALUE; at++)
      if (code.site(at) != null) runs = code.profile.site(at).count();
    if (runs <= 0) deoptimize();
    else if (runs < code.profile.invocations / RARE) builder.markCold();
  }

  private void openLoop(Merge header, ControlFlow.Order order, Facts onEntry) {
    BytecodeBlock block = flow.blockAt(pc);
    BitSet changed = Objects.requireNonNull(order.loops().get(block)).assigned();
    // The way to a loop may be rare, and the loop still be where the time goes.
    if (builder.isCold()
        && code.profile.loopCounts[pc] > code.profile.invocations
        && !wasColdOnEntry) builder.markWarm();
    Node entryState = null;
    if (order.reducible() && code.profile.mayHoistChecks()) {
      entryState = state(block.live).place(builder, Op.LOOP_STATE, DeoptPoint.Reason.HOISTED_CHECK);
      entryState.number = usualIterations(block);
    }
    restore(
        header.openLoop(
            save(),
            slot -> !order.reducible() || slot >= body.maxLocals() || changed.get(slot),
            order.reducible() ? null : onEntry,
            entryState));
    if (entryState != null && parser.isMetered()) {
      header.loopHeader().iterationState =
          state(block.live).place(builder, Op.LOOP_STATE, DeoptPoint.Reason.CHECKPOINT);
      builder.graph.countingNodes++;
    }
  }

  /**
   * Estimates a loop's trip count. A loop is entered about once for each call, or for each
   * iteration of the busiest loop around it.
   */
  private long usualIterations(BytecodeBlock header) {
    if (code.profile.backEdges == 0 && compilesUnreached) return Integer.MAX_VALUE;
    long entries = Math.max(1, code.profile.invocations);
    for (var loop : flow.orderFrom(0).loops().entrySet())
      if (loop.getKey() != header && loop.getValue().blocks().get(header.index))
        entries = Math.max(entries, code.profile.loopCounts[loop.getKey().start]);
    return code.profile.loopCounts[header.start] / entries;
  }

  /** Sets the frame to these locals and operands. */
  void restore(@Nullable Node[] values) {
    slots = Arrays.copyOf(values, slots.length);
    top = values.length;
  }

  @Nullable Node[] save() {
    return Arrays.copyOf(slots, top);
  }

  /** Ends the path at the cursor with a jump. The frame is left as it is. */
  void jump(int target) {
    if (!builder.isReachable()) return;
    BytecodeBlock block = flow.blockAt(target);
    Merge merge = merges[target];
    if (merge == null) merges[target] = merge = new Merge(builder);
    if (osrLoop != null && target == parser.request.osrPc() && pc > target) merge = osrLoop;
    if (passed.get(block.index)) {
      int from = pc;
      pc = target;
      if (merge.isOpenLoop()) builder.add(Op.POLL, Kind.VOID, null);
      else deoptimize();
      pc = from;
    }
    merge.arrive(frame(block.live, top));
  }

  void returnValue(Kind kind) {
    if (kind == Kind.VOID) returns.arrive();
    else returns.arrive(pop(kind));
  }

  /**
   * Throws at the cursor: straight to the handlers of this activation or of one that it is inlined
   * into.
   */
  void raise(Node throwable) {
    BytecodeBlock block = flow.blockAt(pc);
    if (block.handlers.isEmpty()) raiseInCaller(throwable);
    else landingPads.mergeFor(block, pc, locals(block.liveInHandlers)).arrive(throwable);
  }

  /** Ends the path at the cursor with a jump to a handler, with null in place of the exception. */
  void catchNothing(Handler handler) {
    @Nullable Node[] before = save();
    top = body.maxLocals();
    push(builder.nullConstant());
    jump(handler.target());
    restore(before);
  }

  /** Whether the block at this pc has yet to be parsed. */
  boolean isAhead(int target) {
    return !passed.get(flow.blockAt(target).index);
  }

  void raiseInCaller(Node throwable) {
    if (caller == null) builder.end(Op.THROW, null, throwable);
    else caller.raise(throwable);
  }

  /**
   * Ends the path at the cursor by deoptimising. The interpreter goes on at the current
   * instruction.
   */
  void deoptimize() {
    deoptimize(flow.liveBefore(pc), DeoptPoint.Reason.SPECULATION);
  }

  /** Deoptimises at an instruction that has already popped these operands. */
  void deoptimizeBefore(DeoptPoint.Reason reason, Node... operands) {
    @Nullable Node[] after = save();
    for (Node operand : operands) push(operand);
    deoptimize(flow.liveBefore(pc), reason);
    restore(after);
  }

  void deoptimize(BitSet live, DeoptPoint.Reason reason) {
    if (!builder.isReachable()) return;
    builder.markCold();
    state(live).place(builder, Op.DEOPTIMIZE, reason);
    builder.suspend();
  }

  private LiveState state(BitSet live) {
    if (caller != null && callerState == null)
      callerState = caller.state(caller.flow.liveBefore(caller.pc));
    return LiveState.of(builder, this, frame(live, top), callerState);
  }

  private @Nullable Node[] locals(BitSet live) {
    return frame(live, body.maxLocals());
  }

  private @Nullable Node[] frame(BitSet live, int size) {
    @Nullable Node[] values = Arrays.copyOf(slots, size);
    for (int local = live.nextClearBit(0);
        local < body.maxLocals();
        local = live.nextClearBit(local + 1)) values[local] = null;
    return values;
  }

  boolean startsBlock(int at) {
    return flow.blockAt(at).start == at;
  }

  Node local(int index) {
    return Objects.requireNonNull(slots[index]);
  }

  void setLocal(int index, Node value) {
    slots[index] = value;
  }

  /** Pushes nothing for {@code void}. */
  void push(Node value) {
    if (value.kind == Kind.VOID) return;
    slots[top++] = value;
    if (value.kind.isWide()) slots[top++] = null;
  }

  Node pop(Kind kind) {
    top -= kind.slots();
    return Objects.requireNonNull(slots[top]);
  }

  Node peek() {
    return peek(0);
  }

  Node peek(int slotsAbove) {
    return Objects.requireNonNull(slots[top - 1 - slotsAbove]);
  }

  /** Whether the value is in this frame, or in one that it is inlined into. */
  boolean holds(Node value) {
    for (int slot = 0; slot < top; slot++) if (slots[slot] == value) return true;
    return caller != null && caller.holds(value);
  }

  void drop(int count) {
    top -= count;
  }

  void shuffle(int opcode) {
    top = StackEffect.shuffle(opcode, slots, top);
  }

  Node[] popArguments(Signature signature) {
    Node[] arguments = new Node[signature.count()];
    for (int i = arguments.length - 1; i >= 0; i--) arguments[i] = pop(signature.argument(i));
    return arguments;
  }

  void replace(Node old, Node value) {
    for (int slot = 0; slot < top; slot++) if (slots[slot] == old) slots[slot] = value;
  }
}
