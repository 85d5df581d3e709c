package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.parse.ControlFlow.Span;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.Frames;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One method being parsed, as the root or inlined: its frame, its blocks and its ways out. */
final class Activation {
  /** A profile of fewer runs is no ground for a guess that has no fallback. */
  private static final int MIN_RUNS_TO_GUESS = 20;

  final Parser parser;
  final InterpretedCode code;
  final MethodBody body;
  final @Nullable Activation caller;
  final int depth;

  /** Of the interpreted frames that an exit writes, before any stack check. */
  final int stackSize;

  /** About how often it runs for each run of the root. */
  final double frequency;

  private final Builder builder;
  private final ControlFlow flow;
  private final @Nullable Position callerPosition;
  private final @Nullable Join[] joins;
  private final Join returns;
  private final Landings landings;

  /**
   * Whether it makes no guess that would leave for the interpreter, beyond that unlinked code will
   * not run.
   */
  final boolean includesUnrun;

  /** Locals, then operands. A wide value is in the first of its two slots. */
  private @Nullable Node[] slots;

  private int top;
  int pc;

  /** What an exit from an activation that is inlined here needs of its callers. */
  private @Nullable LiveState callerState;

  /**
   * In a loop entry, the loops around the entered one come back to its header too. Its own back
   * edges get this second header, so that it still is a loop by itself, with invariants of its own.
   */
  private @Nullable Join enteredLoop;

  /** The blocks whose turn has come, so that a jump to one goes backwards. */
  private final BitSet passed = new BitSet();

  Activation(Parser parser, InterpretedCode code, @Nullable Activation caller, double frequency) {
    this.parser = parser;
    this.code = code;
    this.caller = caller;
    this.frequency = frequency;
    this.builder = parser.builder;
    this.body = code.method().body();
    this.flow = MethodNotes.of(code).flow();
    this.depth = caller == null ? 0 : caller.depth + 1;
    this.stackSize = (caller == null ? 0 : caller.stackSize) + Frames.interpretedSize(body);
    this.callerPosition = caller == null ? null : caller.position();
    this.joins = new Join[body.length()];
    this.returns = new Join(builder);
    this.landings = new Landings(this, builder);
    this.includesUnrun =
        caller == null ? parser.plan.includesUnrun() : MethodNotes.of(code).exitsOften;
    this.slots = new Node[body.maxLocals() + body.maxStack()];
    this.top = body.maxLocals();
  }

  VmMethod method() {
    return code.method();
  }

  VmClass holder() {
    return code.method().holder();
  }

  private boolean isLoopEntry() {
    return caller == null && parser.plan.entryPc() != Graph.WHOLE_METHOD;
  }

  boolean mayGuess(int runs) {
    return !includesUnrun && runs >= MIN_RUNS_TO_GUESS;
  }

  Position position() {
    return new Position(method(), pc, callerPosition);
  }

  /** Where an exception thrown at the cursor goes, or null if it leaves the compiled code. */
  @Nullable Block landing() {
    Span span = flow.spanAt(pc);
    if (!span.handlers.isEmpty()) return landings.blockFor(span, pc, locals(span.liveInHandlers));
    return caller == null ? null : caller.landing();
  }

  void parseAsRoot() {
    builder.activation = this;
    if (isLoopEntry()) takeOverFrame();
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
      if (i < first) builder.describe(arguments[i], Traits.declared(holder()).and(Traits.NON_NULL));
      else builder.describe(arguments[i], parser.declared(holder(), descriptors.get(i - first)));
    }
    setArguments(arguments);
    builder.add(Op.ENTER, Kind.VOID, null);
    if (parser.intrinsics.tryShortcut(method(), arguments, returns)) builder.markCold();
  }

  private void takeOverFrame() {
    pc = parser.plan.entryPc();
    Kind[] kinds = body.states().kindsBefore(pc);
    BitSet live = flow.spanAt(pc).live;
    top = kinds.length;
    for (int slot = 0; slot < top; slot++) {
      if (kinds[slot] == Kind.VOID || (slot < body.maxLocals() && !live.get(slot))) continue;
      Node value = builder.add(Op.INTERPRETED_SLOT, kinds[slot], null);
      value.number = slot;
      slots[slot] = value;
    }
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
    for (Span span : order.spans()) {
      if (span.isHandler) landings.dispatchAll(onEntry);
      passed.set(span.index);
      Join join = joins[span.start];
      if (join == null || !join.isReached()) continue;
      restore(join.open());
      pc = span.start;
      if (order.loops().containsKey(span)) {
        openLoop(join, order, onEntry);
        if (isLoopEntry() && pc == parser.plan.entryPc()) {
          enteredLoop = new Join(builder);
          openLoop(enteredLoop, order, onEntry);
        }
      }
      if (!includesUnrun && !code.hasRun(pc)) exit();
      for (; pc < span.end && builder.isReachable(); pc++) instructions.parse();
      if (builder.isReachable()) jump(span.end);
    }
    landings.dispatchAll(onEntry);
    return returns.openWith(method().signature().result());
  }

  private void openLoop(Join header, ControlFlow.Order order, Facts onEntry) {
    Span span = flow.spanAt(pc);
    BitSet changed = Objects.requireNonNull(order.loops().get(span)).assigned();
    Node checkpoint = null;
    if (order.reducible() && MethodNotes.of(code).mayHoistChecks()) {
      checkpoint = state(span.live).place(builder, Op.CHECKPOINT, Exit.Reason.HOISTED_CHECK);
      checkpoint.number = usualIterations(span, order);
    }
    restore(
        header.openLoop(
            save(),
            slot -> !order.reducible() || slot >= body.maxLocals() || changed.get(slot),
            order.reducible() ? null : onEntry,
            checkpoint));
  }

  /**
   * A loop is entered about once for each call, or for each iteration of the busiest loop around
   * it.
   */
  private long usualIterations(Span header, ControlFlow.Order order) {
    if (code.backEdges() == 0 && includesUnrun) return Integer.MAX_VALUE;
    long entries = Math.max(1, code.invocations());
    for (var loop : order.loops().entrySet())
      if (loop.getKey() != header && loop.getValue().spans().get(header.index))
        entries = Math.max(entries, code.iterations(loop.getKey().start));
    return code.iterations(header.start) / entries;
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
    Span span = flow.spanAt(target);
    Join join = joins[target];
    if (join == null) joins[target] = join = new Join(builder);
    if (enteredLoop != null && target == parser.plan.entryPc() && pc > target) join = enteredLoop;
    if (passed.get(span.index)) {
      int from = pc;
      pc = target;
      if (join.isOpenLoop()) builder.add(Op.POLL, Kind.VOID, null);
      else exit();
      pc = from;
    }
    join.arrive(frame(span.live, top));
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
    Span span = flow.spanAt(pc);
    if (span.handlers.isEmpty()) raiseInCaller(throwable);
    else landings.joinFor(span, pc, locals(span.liveInHandlers)).arrive(throwable);
  }

  void raiseInCaller(Node throwable) {
    if (caller == null) builder.end(Op.THROW, null, throwable);
    else caller.raise(throwable);
  }

  /** Leaves all that is under way to the interpreter, from the current instruction on. */
  void exit() {
    exit(flow.liveBefore(pc), Exit.Reason.GUESS);
  }

  /** Likewise, for an instruction that has taken these operands already. */
  void exitBefore(Exit.Reason reason, Node... operands) {
    @Nullable Node[] after = save();
    for (Node operand : operands) push(operand);
    exit(flow.liveBefore(pc), reason);
    restore(after);
  }

  void exit(BitSet live, Exit.Reason reason) {
    if (!builder.isReachable()) return;
    builder.markCold();
    state(live).place(builder, Op.EXIT, reason);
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
    return flow.spanAt(at).start == at;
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
