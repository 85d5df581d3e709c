package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;

/**
 * Guesses at what a node will give, by running its loads in the heap of the isolate that compiles.
 * Shared code may take no constant from that heap, but other isolates mostly build the same method
 * handles. A guess may be any nonsense, so the code must test it.
 */
final class LikelyValues {
  private static final int MAX_DEPTH = 32;

  private LikelyValues() {}

  /** The method that a {@code MemberName} is likely to name. */
  static @Nullable VmMethod methodOf(GuestThread thread, Node member) {
    int object = valueOf(thread, member, MAX_DEPTH);
    if (object == 0) return null;
    long id = thread.memory.getLong(Layout.address(object) + thread.known().memberTarget);
    return thread.classes.findMethod(id);
  }

  /** A reference or an {@code int}. Zero stands for no guess. */
  private static int valueOf(GuestThread thread, Node node, int depth) {
    if (depth == 0) return 0;
    return switch (node.op) {
      case CONSTANT -> (int) node.number;
      case LOAD_ROOT -> thread.memory.getInt(node.number);
      case OR_ELSE, PHI -> valueOf(thread, node.inputs[0], depth - 1);
      case LOAD -> read(thread, node, node.number, depth);
      case LOAD_ELEMENT -> {
        // Following only loads from a shallow depth keeps the walk linear.
        int index = valueOf(thread, node.inputs[1], Math.min(depth - 1, MAX_DEPTH / 8));
        yield read(thread, node, Layout.element(0, index, Kind.REFERENCE.shift()), depth);
      }
      default -> 0;
    };
  }

  private static int read(GuestThread thread, Node load, long offset, int depth) {
    if (load.stored != Kind.REFERENCE && load.stored != Kind.INT) return 0;
    int object = valueOf(thread, load.inputs[0], depth - 1);
    return object == 0 ? 0 : thread.memory.getInt(Layout.address(object) + offset);
  }
}
