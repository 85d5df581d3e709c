package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * An index in a counted loop, as a sum of multiples of the counter and of invariants, plus a
 * constant. The sum is exact only if range check elimination has shown that nothing overflows.
 *
 * @param terms the factor of each value, the counter among them
 */
record AffineIndex(Map<Node, Long> terms, long constant) {
  /** Keeps the offsets within a strip small enough for an addressing mode. */
  private static final long MAX_NUMBER = 1 << 15;

  static AffineIndex of(long constant) {
    return new AffineIndex(Map.of(), constant);
  }

  /** Returns null if the index has no such form. */
  static @Nullable AffineIndex of(Node index, CountedLoop loop) {
    if (index.isConstant() && Math.abs(index.number) <= MAX_NUMBER) return of(index.number);
    if (index == loop.counter() || loop.isInvariant(index))
      return new AffineIndex(Map.of(index, 1L), 0);
    if (index.op != Op.COMPUTE || index.inputs.length != 2) return null;
    AffineIndex left = of(index.inputs[0], loop);
    AffineIndex right = of(index.inputs[1], loop);
    if (left == null || right == null) return null;
    AffineIndex zero = of(0);
    return switch ((int) index.number) {
      case Opcodes.IADD -> left.plus(right, 1);
      case Opcodes.ISUB -> left.plus(right, -1);
      case Opcodes.IMUL ->
          right.terms.isEmpty()
              ? zero.plus(left, right.constant)
              : left.terms.isEmpty() ? zero.plus(right, left.constant) : null;
      case Opcodes.ISHL ->
          right.terms.isEmpty() ? zero.plus(left, 1L << (right.constant & 31)) : null;
      default -> null;
    };
  }

  /** Returns null if a number grows too large. */
  @Nullable AffineIndex plus(AffineIndex other, long factor) {
    Map<Node, Long> sum = new LinkedHashMap<>(terms);
    for (Map.Entry<Node, Long> term : other.terms.entrySet()) {
      long total = sum.getOrDefault(term.getKey(), 0L) + term.getValue() * factor;
      if (Math.abs(total) > MAX_NUMBER) return null;
      if (total == 0) sum.remove(term.getKey());
      else sum.put(term.getKey(), total);
    }
    long offset = constant + other.constant * factor;
    return Math.abs(offset) > MAX_NUMBER ? null : new AffineIndex(sum, offset);
  }

  /** By how much the index grows in each iteration. The loop's step must be a constant. */
  long stride(CountedLoop loop) {
    return terms.getOrDefault(loop.counter(), 0L) * loop.step().number;
  }

  /** The sum without its constant, as a {@code long}, for one value of the counter. */
  Node variablePart(CountedLoop loop, Node counter, Appender code) {
    Node sum = code.constant(0);
    for (Map.Entry<Node, Long> term : terms.entrySet()) {
      Node value =
          code.compute(Opcodes.I2L, term.getKey() == loop.counter() ? counter : term.getKey());
      sum =
          code.compute(
              Opcodes.LADD, code.compute(Opcodes.LMUL, value, code.constant(term.getValue())), sum);
    }
    return sum;
  }
}
