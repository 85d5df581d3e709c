package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.StripMining.Stream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Recognises the loops that the host turns into vector instructions once nothing may alias:
 * straight code that loads elements in step, computes, and stores them.
 */
final class VectorShape {
  /** In a shorter loop the copy costs as much as the vectors save. */
  private static final int MIN_ITERATIONS = 96;

  private static final Set<String> VECTOR_FUNCTIONS = Set.of("min", "max", "abs", "sqrt", "fma");

  /** The others need AVX-512. */
  private static final Set<Integer> CONVERSIONS =
      Set.of(
          Opcodes.I2F,
          Opcodes.I2D,
          Opcodes.L2I,
          Opcodes.F2I,
          Opcodes.F2D,
          Opcodes.D2I,
          Opcodes.D2F);

  private VectorShape() {}

  static boolean fits(CountedLoop loop, List<Stream> streams) {
    if (streams.isEmpty()
        || !streams.getLast().stores()
        || loop.members().size() != 2
        || loop.loop().header().phis.size() != 2
        || loop.usualIterations() < MIN_ITERATIONS) return false;
    Kind stored = streams.getLast().access().stored;
    long direction = streams.getLast().index().stride(loop);
    if (Math.abs(direction) != 1) return false;

    Set<Node> accesses = new HashSet<>();
    for (Stream stream : streams) {
      Node access = stream.access();
      long stride = stream.index().stride(loop);
      // The host has one instruction for the sum of the products of two pairs of shorts.
      boolean isPaired = access.stored == Kind.SHORT && stored == Kind.INT && !stream.stores();
      boolean fits =
          isPaired
              ? stride == 2 * direction && isOnlyUsedBy(access, Opcodes.IMUL, loop)
              : stride == direction && mixes(access, stored, loop);
      if (!fits || access.stored == Kind.REFERENCE) return false;
      accesses.add(access);
      accesses.add(access.inputs[1]);
    }
    for (BasicBlock block : loop.members())
      for (Node node : block.nodes)
        if (node.op != Op.POLL
            && node.op != Op.SPEND
            && node != block.last()
            && !accesses.contains(node)
            && !hasVectorForm(node, isNarrow(stored))) return false;
    return true;
  }

  private static boolean isNarrow(Kind kind) {
    return kind.size() < Integer.BYTES;
  }

  /** The host widens a narrow element only if it is signed, and only to a floating-point number. */
  private static boolean mixes(Node access, Kind stored, CountedLoop loop) {
    if (isNarrow(stored) || !isNarrow(access.stored))
      return !isNarrow(stored) || access.stored.size() == stored.size();
    return access.op == Op.LOAD_ELEMENT
        && access.stored != Kind.CHAR
        && (isOnlyUsedBy(access, Opcodes.I2F, loop) || isOnlyUsedBy(access, Opcodes.I2D, loop));
  }

  private static boolean isOnlyUsedBy(Node value, int opcode, CountedLoop loop) {
    for (BasicBlock block : loop.members())
      for (Node node : block.nodes)
        for (Node input : node.inputs)
          if (input == value && (node.op != Op.COMPUTE || node.number != opcode)) return false;
    return true;
  }

  /**
   * Elements narrower than an {@code int} allow only operations whose low bits need no higher ones,
   * and the shift of an element itself.
   */
  private static boolean hasVectorForm(Node node, boolean isNarrow) {
    if (node.op == Op.HOST_FUNCTION)
      return !isNarrow
          && node.immutable
          && VECTOR_FUNCTIONS.contains(node.subject(HostMethod.class).name());
    if (node.op != Op.COMPUTE) return false;
    int opcode = (int) node.number;
    boolean isRing =
        (opcode >= Opcodes.IADD && opcode <= Opcodes.DMUL)
            || (opcode >= Opcodes.INEG && opcode <= Opcodes.LSHL)
            || (opcode >= Opcodes.IAND && opcode <= Opcodes.LXOR)
            || (opcode >= Opcodes.I2B && opcode <= Opcodes.I2S);
    if (isRing || opcode == Opcodes.I2L) return true;
    if (isNarrow) return opcode == Opcodes.ISHR && node.inputs[0].op == Op.LOAD_ELEMENT;
    return opcode == Opcodes.FDIV
        || opcode == Opcodes.DDIV
        || (opcode >= Opcodes.ISHR && opcode <= Opcodes.LUSHR)
        || CONVERSIONS.contains(opcode);
  }
}
