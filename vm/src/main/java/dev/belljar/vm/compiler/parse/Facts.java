package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known at one point of the graph: what checks and branches have proved, and the available
 * expressions, which have run and need not run again. It is an immutable list, newest first, so
 * paths share what they knew when they parted.
 */
final class Facts {
  private sealed interface Fact {}

  /** What has been proved about a reference. */
  private record Proof(Node subject, ReferenceInfo info) implements Fact {}

  /** An operation like this one gives the value. */
  private record Result(Node operation, Node value) implements Fact {}

  private record Relation(Node left, Condition condition, Node right) implements Fact {}

  static final Facts NONE = new Facts(null, 0, null);

  /** Bounds the cost of a search in a very large method. */
  private static final int MAX_SEARCH = 256;

  private final @Nullable Fact fact;

  /** The id of the node that the fact is first about, by which a search skips most entries. */
  private final int key;

  private final Facts rest;
  private final int size;

  private Facts(@Nullable Fact fact, int key, @Nullable Facts rest) {
    this.fact = fact;
    this.key = key;
    this.rest = rest == null ? this : rest;
    this.size = rest == null ? 0 : rest.size + 1;
  }

  Facts withInfo(Node subject, ReferenceInfo proved) {
    return new Facts(new Proof(subject, proved), subject.id, this);
  }

  /** Adds that an operation like this one gives the value. */
  Facts withResult(Node operation, Node result) {
    return new Facts(new Result(operation, result), keyOf(operation), this);
  }

  Facts withRelation(Node left, Condition condition, Node right) {
    return new Facts(new Relation(left, condition, right), keyOfValue(left), this);
  }

  private static int keyOf(Node operation) {
    return operation.inputs.length > 0 ? keyOfValue(operation.inputs[0]) : -1;
  }

  /** Equal constants are different nodes. */
  private static int keyOfValue(Node value) {
    return value.isVariable() ? value.id : -1;
  }

  /** The size of the first list that a search does not reach. */
  private int horizon() {
    return Math.max(0, size - MAX_SEARCH);
  }

  @Nullable ReferenceInfo infoOf(Node subject) {
    int end = horizon();
    for (Facts each = this; each.size > end; each = each.rest)
      if (each.key == subject.id && each.fact instanceof Proof proof) return proof.info;
    return null;
  }

  @Nullable Node resultOf(Node operation) {
    int wanted = keyOf(operation);
    int end = horizon();
    for (Facts each = this; each.size > end; each = each.rest)
      if (each.key == wanted
          && each.fact instanceof Result result
          && same(result.operation, operation)) return result.value;
    return null;
  }

  /** The outcome of a comparison, if an earlier one decides it. */
  @Nullable Boolean outcomeOf(Node left, Condition condition, Node right) {
    int wanted = keyOfValue(left);
    int end = horizon();
    for (Facts each = this; each.size > end; each = each.rest) {
      if (each.key != wanted
          || !(each.fact instanceof Relation known)
          || !sameValue(known.left, left)) continue;
      if (sameValue(known.right, right)) {
        if (known.condition.implies(condition)) return true;
        if (known.condition.implies(condition.negate())) return false;
      } else if (known.condition == Condition.BELOW && right.isZero()) {
        if (condition == Condition.GREATER_OR_EQUAL || condition == Condition.LESS)
          return condition != Condition.LESS;
      }
    }
    return null;
  }

  private static boolean same(Node a, Node b) {
    if (a.op != b.op
        || a.number != b.number
        || a.kind != b.kind
        || a.stored != b.stored
        || !Objects.equals(a.subject, b.subject)
        || a.condition != b.condition
        || a.inputs.length != b.inputs.length) return false;
    for (int i = 0; i < a.inputs.length; i++)
      if (!sameValue(a.inputs[i], b.inputs[i])) return false;
    return true;
  }

  static boolean sameValue(Node a, Node b) {
    return a == b || ((a.op == Op.CONSTANT || a.op == Op.HOST_CONSTANT) && same(a, b));
  }

  /** These facts, less the results of the operations that match. */
  Facts without(Predicate<Node> stale) {
    if (size == 0) return this;
    Facts kept = rest.without(stale);
    if (fact instanceof Result result && stale.test(result.operation)) return kept;
    return kept == rest ? this : new Facts(fact, key, kept);
  }

  int size() {
    return size;
  }

  /** The facts that held when two paths parted, and still hold on both. */
  Facts commonWith(Facts other) {
    Facts a = this;
    Facts b = other;
    while (a != b) {
      if (a.size >= b.size) a = a.rest;
      else b = b.rest;
    }
    return a;
  }

  /** As {@link #commonWith}, for short lists from which {@link #without} has taken entries. */
  Facts intersect(Facts other) {
    if (this == other || size == 0) return this;
    Facts kept = rest.intersect(other);
    for (Facts each = other; each.size > 0; each = each.rest)
      if (each.fact == fact) return kept == rest ? this : new Facts(fact, key, kept);
    return kept;
  }
}
