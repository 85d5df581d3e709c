package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known at one point of the graph: what checks have proved about references, and the
 * available expressions, which have run and need not run again. It is an immutable list, newest
 * first, so paths share what they knew when they parted.
 */
final class Facts {
  static final Facts NONE = new Facts(null, null, null, null);

  /** Bounds the cost of a search in a very large method. */
  private static final int MAX_SEARCH = 256;

  private final @Nullable Node node;

  /** What has been proved about the node, if this entry is such a proof. */
  private final @Nullable ReferenceInfo info;

  /** The result of an operation like the node, if this entry is an available expression. */
  private final @Nullable Node value;

  private final @Nullable Facts rest;
  private final int size;

  private Facts(
      @Nullable Node node,
      @Nullable ReferenceInfo info,
      @Nullable Node value,
      @Nullable Facts rest) {
    this.node = node;
    this.info = info;
    this.value = value;
    this.rest = rest;
    this.size = rest == null ? 0 : rest.size + 1;
  }

  Facts withInfo(Node subject, ReferenceInfo proved) {
    return new Facts(subject, proved, null, this);
  }

  /** Adds that an operation like this one gives the value. */
  Facts withResult(Node operation, Node result) {
    return new Facts(operation, null, result, this);
  }

  @Nullable ReferenceInfo infoOf(Node subject) {
    for (Facts each = this; each != null && size - each.size < MAX_SEARCH; each = each.rest) {
      if (each.node == subject && each.info != null) return each.info;
    }
    return null;
  }

  @Nullable Node resultOf(Node operation) {
    for (Facts each = this; each != null && size - each.size < MAX_SEARCH; each = each.rest) {
      if (each.value != null && each.node != null && same(each.node, operation)) return each.value;
    }
    return null;
  }

  private static boolean same(Node a, Node b) {
    if (a.op != b.op
        || a.number != b.number
        || a.kind != b.kind
        || a.stored != b.stored
        || a.subject != b.subject
        || a.condition != b.condition
        || a.inputs.length != b.inputs.length) return false;
    for (int i = 0; i < a.inputs.length; i++)
      if (!sameValue(a.inputs[i], b.inputs[i])) return false;
    return true;
  }

  static boolean sameValue(Node a, Node b) {
    return a == b
        || (a.inputs.length == 0
            && (a.op == Op.CONSTANT || a.op == Op.HOST_CONSTANT)
            && same(a, b));
  }

  /** These facts, less the results of the operations that match. */
  Facts without(Predicate<Node> stale) {
    if (node == null || rest == null) return this;
    Facts kept = rest.without(stale);
    if (stale.test(node)) return kept;
    return kept == rest ? this : new Facts(node, info, value, kept);
  }

  int size() {
    return size;
  }

  /** The facts that held when two paths parted, and still hold on both. */
  Facts commonWith(Facts other) {
    Facts a = this;
    Facts b = other;
    while (a != b) {
      if (a.size >= b.size) a = Objects.requireNonNull(a.rest);
      else b = Objects.requireNonNull(b.rest);
    }
    return a;
  }
}
