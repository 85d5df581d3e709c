package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Position;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation, and the value that it gives. {@link Op} says what its details mean. */
public final class Node {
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

  /** For a load: it must happen where it stands. */
  public boolean pinned;

  /** For a load: its object has the field wherever the object is available. */
  public boolean safeAnywhere;

  /**
   * For a reference: somewhere a check narrows its type, so code may rely on more than its
   * declaration.
   */
  public boolean wasCast;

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
    return kind != Kind.VOID && op != Op.CONSTANT && op != Op.HOST_CONSTANT;
  }

  /** Whether the collector must know where the value is. */
  public boolean isMovable() {
    return kind == Kind.REFERENCE && op != Op.CONSTANT;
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
    if (op == Op.BRANCH || op == Op.CHECK) text.append(' ').append(condition);
    if (number != 0) text.append(" #").append(number);
    if (subject != null)
      text.append(' ').append(subject instanceof HostMethod method ? method.name() : subject);
    return landing == null ? text.toString() : text + " ! " + landing;
  }
}
