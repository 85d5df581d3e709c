package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.BitSet;

/**
 * The new objects that nothing but their own node refers to yet. No call and no other store can
 * change them, so the parser still knows what it put into an array of arguments or an iterator.
 *
 * <p>Every node that can run between an allocation and the cursor has been parsed, unless a loop
 * header lies between them. So a header ends all knowledge.
 */
final class LocalObjects {
  private final BitSet ids = new BitSet();

  /** Must see each node and phi that joins the graph. */
  void note(Node node) {
    if (node.op == Op.BRANCH || node.op == Op.CHECK) return;
    for (int i = isAccess(node) ? 1 : 0; i < node.operands(); i++) ids.clear(node.inputs[i].id);
    if (node.op == Op.NEW || node.op == Op.NEW_ARRAY) ids.set(node.id);
  }

  void forgetAll() {
    ids.clear();
  }

  /** Whether a node that writes memory may write to the object that a load reads. */
  boolean mayReach(Node writer, Node load) {
    if (!isAccess(load)) return true;
    Node object = load.inputs[0];
    if (!isAccess(writer)) return !ids.get(object.id);
    return writer.inputs[0] == object || !(ids.get(object.id) || ids.get(writer.inputs[0].id));
  }

  private static boolean isAccess(Node node) {
    return node.op == Op.LOAD
        || node.op == Op.STORE
        || node.op == Op.LOAD_ELEMENT
        || node.op == Op.STORE_ELEMENT;
  }
}
