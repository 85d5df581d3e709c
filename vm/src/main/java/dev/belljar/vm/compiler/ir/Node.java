package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation, and the SSA value that it gives. {@link Op} says what its fields mean. */
public final class Node {
  /** The memory that a node may change, or in which it may let other threads' stores be seen. */
  public enum Writes {
    NOTHING,
    ELEMENTS,
    ANYTHING
  }

  private static final int MAX_SMALL_LENGTH = 8;

  public final int id;
  public Op op;

  /** The kind that the value has on the operand stack, or {@code VOID} if there is no value. */
  public final Kind kind;

  public Node[] inputs;
  public long number;
  public @Nullable Object subject;
  public Condition condition = Condition.EQUAL;

  /** The kind that a load or store moves. */
  public Kind stored = Kind.VOID;

  /** Whether nothing changes what this load reads, or this call depends only on its inputs. */
  public boolean immutable;

  /**
   * Whether this load reads a class id or a length, which no store changes, whatever its offset.
   */
  public boolean isHeaderLoad;

  /** Whether this load's object is known to have the field wherever the object is available. */
  public boolean safeAnywhere;

  /** Whether a check somewhere narrows this reference's type. A use may then rely on that check. */
  public boolean wasCast;

  /** Whether this tests the guard of a link, without which the code after it may be meaningless. */
  public boolean testsLinkGuard;

  /**
   * The class that declares the field that a load or store names, or the class whose id a constant
   * is.
   */
  public @Nullable VmClass type;

  /** Whether this access takes a byte array for one of wider elements. */
  public boolean isOverBytes;

  /** Whether the time of this call to a host method grows with its arguments. */
  public boolean mayTakeLong;

  /** Whether this call to a host method may read or change the thread's fuel. */
  public boolean touchesCount;

  /** One if this call to a host method tries to lock its input, and minus one if it unlocks it. */
  public int holds;

  /** What metered code has spent and not yet counted here, which the node's slow path must. */
  public int fuelOwed;

  public int roomOwed;

  /** What the node may write, beyond the one place that a store names. */
  public Writes writes;

  /** Whether this {@code long} is a raw pointer that a strip-mined loop has computed. */
  public boolean pointsIntoArray;

  /** Whether this store of a reference is known not to make an old object point to a young one. */
  public boolean needsNoCard;

  /** Whether this store goes into an object that was made since the last safepoint. */
  public boolean isIntoNewObject;

  /**
   * The guest's position at a safepoint. Its exceptions go to the landing pad, or out of the
   * method.
   */
  public @Nullable Position position;

  public @Nullable BasicBlock landingPad;

  /** The node that takes this one's place at the next {@link Graph#applyReplacements}. */
  public @Nullable Node replacement;

  Node(int id, Op op, Kind kind, Node[] inputs) {
    this.id = id;
    this.op = op;
    this.kind = kind;
    this.inputs = inputs;
    boolean isOpaque =
        op.effect() == Op.Effect.CALLS
            || op == Op.HOST_CALL
            || op == Op.OR_ELSE
            || op == Op.UNSAFE_STORE;
    this.writes = isOpaque ? Writes.ANYTHING : Writes.NOTHING;
  }

  public boolean countsFuel() {
    return op == Op.SPEND || op == Op.CHECKPOINT;
  }

  public boolean isCheckpointGuard() {
    return op == Op.GUARD && inputs[0].op == Op.CHECKPOINT;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Equal constants are different nodes. */
  public boolean hasValueOf(Node other) {
    return this == other || (isConstant() && other.isConstant() && number == other.number);
  }

  public boolean isZero() {
    return op == Op.CONSTANT && number == 0;
  }

  /** Whether the value needs a host local. */
  public boolean isVariable() {
    return kind != Kind.VOID && op != Op.CONSTANT && op != Op.HOST_CONSTANT && op != Op.DEOPT_VALUE;
  }

  /** Whether the value is a raw pointer into an object, which a collection would make stale. */
  public boolean isPointer() {
    return op == Op.POINTER || op == Op.MASKED_POINTER || pointsIntoArray;
  }

  /** Whether the collector must know where the value is. */
  public boolean isMovable() {
    return kind == Kind.REFERENCE && isVariable();
  }

  /** Whether the node allocates an object of a small, fixed size, and has no other effect. */
  public boolean onlyAllocates() {
    return op == Op.NEW || (op == Op.NEW_ARRAY && isSmallLength(inputs[0]));
  }

  public static boolean isSmallLength(Node length) {
    return length.isConstant() && length.number >= 0 && length.number <= MAX_SMALL_LENGTH;
  }

  /** How many inputs the node computes with. Any others are the values of its frame state. */
  public int operands() {
    return op == Op.GUARD ? 2 : op == Op.DEOPTIMIZE || op == Op.LOOP_STATE ? 0 : inputs.length;
  }

  /** The offset of a load or store in its object. An element's index must be a constant. */
  public long offset() {
    return op == Op.LOAD || op == Op.STORE
        ? number
        : Layout.ARRAY_ELEMENTS + (inputs[1].number << stored.shift());
  }

  public boolean writesMemory() {
    return op == Op.STORE || op == Op.STORE_ELEMENT || writes != Writes.NOTHING;
  }

  /** Whether running this node may change what a load reads. */
  public boolean mayOverwrite(Node load) {
    if (load.isHeaderLoad) return false;
    if (op == Op.STORE)
      return load.op == Op.LOAD
          && load.number == number
          && (type == load.type || type == null || load.type == null);
    if (op != Op.STORE_ELEMENT)
      return writes == Writes.ANYTHING || (writes == Writes.ELEMENTS && load.op == Op.LOAD_ELEMENT);
    return load.op == Op.LOAD_ELEMENT
        && load.elementKind() == elementKind()
        && !(load.stored == stored
            && load.inputs[1].isConstant()
            && inputs[1].isConstant()
            && load.inputs[1].number != inputs[1].number);
  }

  private Kind elementKind() {
    return isOverBytes ? Kind.BYTE : stored;
  }

  /** Whether this is the check of an element access's index against the length of its array. */
  public boolean isBoundsCheckOf(Node access) {
    Node length = inputs[1];
    Node array = access.inputs[0];
    return condition == Condition.BELOW
        && inputs[0].hasValueOf(access.inputs[1])
        && (op == Op.CHECK ? inputs[3] == array : length.isHeaderLoad && length.inputs[0] == array);
  }

  /** Whether this guard deoptimises for a debugger. */
  public boolean isDebugGuard() {
    return op == Op.GUARD && subject(DeoptPoint.class).reason() == DeoptPoint.Reason.DEBUGGER;
  }

  public boolean isClassIdOf(Node object) {
    return isHeaderLoad && number == Layout.CLASS_ID && inputs[0] == object;
  }

  public void replaceInput(Node old, Node value) {
    for (int i = 0; i < inputs.length; i++) if (inputs[i] == old) inputs[i] = value;
  }

  public <T> T subject(Class<T> type) {
    return type.cast(Objects.requireNonNull(subject));
  }

  /** This node, or the one that has replaced it. */
  public Node current() {
    Node node = this;
    while (node.replacement != null) node = node.replacement;
    return node;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("v" + id + " = " + op);
    for (Node input : inputs)
      text.append(input.isConstant() ? " " + input.number : " v" + input.id);
    if (op == Op.BRANCH || op == Op.CHECK || op == Op.GUARD) text.append(' ').append(condition);
    if (number != 0) text.append(" #").append(number);
    if (subject instanceof DeoptPoint deopt)
      text.append(' ')
          .append(deopt.state().code().method().name())
          .append('@')
          .append(deopt.state().pc());
    else if (subject != null)
      text.append(' ').append(subject instanceof HostMethod method ? method.name() : subject);
    return landingPad == null ? text.toString() : text + " ! " + landingPad;
  }
}
