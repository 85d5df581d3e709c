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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One method being parsed, as the root or inlined: its frame, its blocks and its ways out. */
final class Activation {
  final Parser parser;
  final InterpretedCode code;
  final MethodBody body;
  final @Nullable Activation caller;
  final int depth;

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

  /**
   * Set while an exit is added, which is not covered by this activation's handlers and is no frame
   * of it.
   */
  private boolean leaving;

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

  @Nullable Position position() {
    return leaving ? callerPosition : new Position(method(), pc, callerPosition);
  }

  /** Where an exception thrown at the cursor goes, or null if it leaves the compiled code. */
  @Nullable Block landing() {
    Span span = flow.spanAt(pc);
    if (!leaving && !span.handlers.isEmpty())
      return landings.blockFor(span, pc, locals(span.liveInHandlers));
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
      BitSet changed = order.loops().get(span);
      restore(changed == null ? join.open() : openLoop(join, changed, order, onEntry));
      if (isLoopEntry() && span.start == parser.plan.entryPc() && changed != null) {
        enteredLoop = new Join(builder);
        enteredLoop.arrive(save());
        restore(openLoop(enteredLoop, changed, order, onEntry));
      }
      pc = span.start;
      if (!includesUnrun && !code.hasRun(pc)) exit();
      for (; pc < span.end && builder.isReachable(); pc++) instructions.parse();
      if (builder.isReachable()) jump(span.end);
    }
    landings.dispatchAll(onEntry);
    return returns.openWith(method().signature().result());
  }

  private @Nullable Node[] openLoop(
      Join header, BitSet changed, ControlFlow.Order order, Facts onEntry) {
    return header.openLoop(
        slot -> !order.reducible() || slot >= body.maxLocals() || changed.get(slot),
        order.reducible() ? null : onEntry);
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

  /** Leaves the rest of this activation to the interpreter, from the current instruction on. */
  void exit() {
    exit(flow.liveBefore(pc), false);
  }

  /** Likewise, for an instruction that has taken these operands already. */
  void exitBefore(Node[] operands) {
    @Nullable Node[] after = save();
    for (Node operand : operands) push(operand);
    exit();
    restore(after);
  }

  /**
   * @param unwinding see {@link Exit}
   */
  void exit(BitSet live, boolean unwinding) {
    if (!builder.isReachable()) return;
    builder.markCold();
    @Nullable Node[] frame = frame(live, top);
    List<Node> values = new ArrayList<>();
    BitSet wide = new BitSet();
    int[] places = new int[top];
    for (int slot = 0; slot < top; slot++) {
      Node value = frame[slot];
      if (value == null) continue;
      places[values.size()] = slot;
      wide.set(values.size(), value.kind.isWide());
      values.add(value);
    }
    Exit exit =
        new Exit(
            code,
            pc,
            Arrays.copyOf(places, values.size()),
            wide,
            top,
            unwinding,
            parser.plan.onExit());
    if (isLoopEntry()) {
      builder.end(Op.HAND_BACK, exit, values.toArray(new Node[0]));
      return;
    }
    leaving = true;
    Node result =
        builder.add(
            Op.EXIT, method().signature().result().onStack(), exit, values.toArray(new Node[0]));
    leaving = false;
    if (!flow.spanAt(pc).canReturn) builder.end(Op.UNREACHABLE, null);
    else if (result.kind == Kind.VOID) returns.arrive();
    else returns.arrive(result);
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
    return Objects.requireNonNull(slots[top - 1]);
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
