package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the object in each access by a raw pointer. Accesses with no safepoint between them
 * share one pointer, since the object cannot have moved.
 *
 * <p>This pass decides which addresses are masked, and so keeps the guest in its block. A store is
 * masked unless its object is sure to be valid. A load is masked only where there is no read guard.
 * An element access that keeps its reference is masked by the emitter, index and all.
 */
public final class AddressLowering {

  private final Graph graph;
  private final Target target;

  private AddressLowering(Graph graph) {
    this.graph = graph;
    this.target = graph.target;
  }

  public static void run(Graph graph) {
    AddressLowering lowering = new AddressLowering(graph);
    List<Map<Long, Node>> atEnd = new ArrayList<>();
    for (BasicBlock block : graph.blocks())
      atEnd.add(lowering.lower(block, validOnEntry(block, atEnd)));
  }

  /**
   * @param valid the pointers that have been formed, by their object's id and their operation
   */
  private Map<Long, Node> lower(BasicBlock block, Map<Long, Node> valid) {
    List<Node> nodes = new ArrayList<>(block.nodes.size() + 2);
    for (Node node : block.nodes) {
      Op op = pointerFor(node);
      if (op != null) {
        long key = (long) node.inputs[0].id << Byte.SIZE | op.ordinal();
        Node pointer = valid.get(key);
        if (pointer == null) {
          valid.put(key, pointer = graph.create(op, Kind.LONG, node.inputs[0]));
          nodes.add(pointer);
        }
        node.inputs[0] = pointer;
      } else if (node.op.isSafepoint() && node.op != Op.CHECK) {
        valid.clear();
      }
      nodes.add(node);
    }
    block.nodes = nodes;
    return valid;
  }

  /** The kind of pointer that a node needs, or null. */
  private @Nullable Op pointerFor(Node node) {
    boolean loads = node.op == Op.LOAD || node.op == Op.LOAD_ELEMENT;
    if (!loads && node.op != Op.STORE && node.op != Op.STORE_ELEMENT) return null;
    Node object = node.inputs[0];
    if (object.kind != Kind.REFERENCE) return null;
    if (loads && target.hasReadGuard()) return Op.POINTER;
    boolean isElement = node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT;
    if (isElement
        && !(node.inputs[1].isConstant()
            && node.inputs[1].number >= 0
            && node.offset() < Layout.MAX_FIELD_OFFSET)) return null;
    boolean isValid =
        object.op == Op.NEW || object.op == Op.NEW_ARRAY || target.holdsAllReferences();
    return isValid ? Op.POINTER : Op.MASKED_POINTER;
  }

  private static Map<Long, Node> validOnEntry(BasicBlock block, List<Map<Long, Node>> atEnd) {
    Map<Long, Node> valid = new HashMap<>(4);
    for (int i = 0; i < block.predecessors.size(); i++) {
      int source = block.predecessors.get(i).index;
      if (source >= block.index) return new HashMap<>(4);
      if (i == 0) valid.putAll(atEnd.get(source));
      else valid.entrySet().retainAll(atEnd.get(source).entrySet());
    }
    return valid;
  }
}
