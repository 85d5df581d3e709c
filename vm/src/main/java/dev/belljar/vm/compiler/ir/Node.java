package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation, and the value that it gives. {@link Op} says what its details mean. */
public final class Node {
  private static final int MAX_SMALL_LENGTH = 8;

  public final int id;
  public Op op;

  /** As on the operand stack; {@code VOID} if it gives no value. */
  public final Kind kind;

  public Node[] inputs;
  public long number;
  public @Nullable Object subject;
  public Condition condition = Condition.EQUAL;

  /** What a load or store moves. */
  public Kind stored = Kind.VOID;

  /** For a load: nothing changes what it reads. */
  public boolean immutable;

  /** For a load: it reads a class id or a length, which no store changes, whatever its offset. */
  public boolean isHeaderLoad;

  /** For a load: it must happen where it stands. */
  public boolean pinned;

  /** For a load: its object has the field wherever the object is available. */
  public boolean safeAnywhere;

  /**
   * For a reference: somewhere a check narrows its type, so code may rely on more than its
   * declaration.
   */
  public boolean wasCast;

  /** For a load of a field: the class that declares it. For the id of a class: that class. */
  public @Nullable VmClass type;

  /** For a host method: its time grows with its arguments. */
  public boolean mayTakeLong;

  /** For a store of a reference: it cannot make an old object point to a young one. */
  public boolean needsNoCard;

  /**
   * For a safepoint: the guest's position, and where its exceptions go if not out of the method.
   */
  public @Nullable Position position;

  public @Nullable Block landing;

  /** Set by a pass that has found this node to be the same as another. */
  public @Nullable Node replacement;

  Node(int id, Op op, Kind kind, Node[] inputs) {
    this.id = id;
    this.op = op;
    this.kind = kind;
    this.inputs = inputs;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  public boolean isZero() {
    return op == Op.CONSTANT && number == 0;
  }

  /** Whether the value needs a host local. */
  public boolean isVariable() {
    return kind != Kind.VOID && op != Op.CONSTANT && op != Op.HOST_CONSTANT && op != Op.RECIPE;
  }

  /** Whether the collector must know where the value is. */
  public boolean isMovable() {
    return kind == Kind.REFERENCE && isVariable();
  }

  /** Whether it makes an object of a small, fixed size, and does nothing else. */
  public boolean onlyAllocates() {
    return op == Op.NEW
        || (op == Op.NEW_ARRAY
            && inputs[0].isConstant()
            && inputs[0].number >= 0
            && inputs[0].number <= MAX_SMALL_LENGTH);
  }

  /** How many inputs it computes with. Any others are the values of its exit. */
  public int operands() {
    return op == Op.GUARD ? 2 : op == Op.EXIT || op == Op.CHECKPOINT ? 0 : inputs.length;
  }

  /** Where in its object a load or store is. An index must be a constant. */
  public long offset() {
    return op == Op.LOAD || op == Op.STORE
        ? number
        : Layout.ARRAY_ELEMENTS + (inputs[1].number << stored.shift());
  }

  /** Whether this is the check of an element access's index against the length of its array. */
  public boolean isBoundsCheckOf(Node access) {
    Node length = inputs[1];
    Node array = access.inputs[0];
    return condition == Condition.BELOW
        && (inputs[0] == access.inputs[1]
            || (inputs[0].isConstant()
                && access.inputs[1].isConstant()
                && inputs[0].number == access.inputs[1].number))
        && (op == Op.CHECK
            ? inputs[3] == array
            : length.op == Op.LOAD && length.inputs[0] == array);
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
    if (subject instanceof Exit exit)
      text.append(' ')
          .append(exit.state().code().method().name())
          .append('@')
          .append(exit.state().pc());
    else if (subject != null)
      text.append(' ').append(subject instanceof HostMethod method ? method.name() : subject);
    return landing == null ? text.toString() : text + " ! " + landing;
  }
}
