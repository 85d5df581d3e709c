package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.StripMining.Stream;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.memory.Layout;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Lets the host vectorise a loop that reads some arrays and writes another. To the host all guest
 * arrays may alias, so it would keep such a loop scalar. Here the loop stores into a host array,
 * which aliases none of them, and each strip is then copied to its place.
 *
 * <p>The copy pays only if the host does vectorise the loop, so only plain element-wise loops get
 * it. Reductions, and loops over one array, need no help.
 */
final class Vectorization {
  private static final HostMethod PREPARE = HostMethod.of(LeafCalls.class, "prepareStaging");
  private static final HostMethod FLUSH = HostMethod.of(LeafCalls.class, "flushStaged");
  private static final HostMethod READS_STAGED = HostMethod.of(LeafCalls.class, "readsStaged");

  /** In a shorter loop the copy costs as much as the vectors save. */
  private static final int MIN_ITERATIONS = 96;

  private static final Set<String> VECTOR_FUNCTIONS = Set.of("min", "max", "abs", "sqrt", "fma");

  private Vectorization() {}

  /**
   * @param first the counter's value on entry to the loop
   * @param afterStrip where the copy goes
   * @param length the iterations of the strip
   */
  static void tryStaging(
      CountedLoop loop,
      List<Stream> streams,
      Preheader preheader,
      Node first,
      Appender afterStrip,
      Node length) {
    if (streams.size() < 2 || !preheader.takesBoldGuards() || !isElementWise(loop, streams)) return;
    Stream store = streams.getLast();
    Node access = store.access();
    boolean needsHelp = false;
    Map<Stream, AffineIndex> mayOverlap = new LinkedHashMap<>();
    for (Stream load : streams.subList(0, streams.size() - 1)) {
      AffineIndex lead = load.index().plus(store.index(), -1);
      if (lead == null) return;
      boolean isBehind = !lead.terms().isEmpty() || lead.constant() < 0;
      if (isBehind && load.array() == store.array()) return;
      if (isBehind) mayOverlap.put(load, lead);
      needsHelp |= load.access().inputs[0] != access.inputs[0];
    }
    if (!needsHelp) return;

    for (Map.Entry<Stream, AffineIndex> each : mayOverlap.entrySet()) {
      Node lead =
          preheader.compute(
              Opcodes.LADD,
              each.getValue().variablePart(loop, first, preheader),
              preheader.constant(each.getValue().constant()));
      preheader.guard(
          preheader.call(READS_STAGED, each.getKey().array(), store.array(), lead),
          Condition.EQUAL,
          preheader.graph.constant(Kind.INT, 0));
    }
    preheader.call(PREPARE);
    int shift = access.stored.shift();
    Node start =
        afterStrip.compute(
            Opcodes.LADD,
            access.inputs[0],
            afterStrip.constant(Layout.ARRAY_ELEMENTS + (access.number << shift)));
    afterStrip.call(
        FLUSH, start, afterStrip.compute(Opcodes.LMUL, length, afterStrip.constant(1 << shift)));
    access.op = Op.STAGE_ELEMENT;
    access.inputs = new Node[] {access.inputs[1], access.inputs[2]};
  }

  /**
   * Whether the body is straight code that loads elements in step, computes, and then stores one.
   */
  private static boolean isElementWise(CountedLoop loop, List<Stream> streams) {
    BasicBlock header = loop.loop().header();
    Node store = streams.getLast().access();
    if (loop.members().size() != 2
        || header.phis.size() != 2
        || loop.usualIterations() < MIN_ITERATIONS
        || store.op != Op.STORE_ELEMENT
        || store.stored == Kind.REFERENCE) return false;
    boolean isNarrow = store.stored.size() < Integer.BYTES;
    Set<Node> accesses = new HashSet<>();
    for (Stream stream : streams) {
      Node access = stream.access();
      if (stream.index().stride(loop) != 1
          || access.stored.size() != store.stored.size()
          || (access != store && access.op != Op.LOAD_ELEMENT)) return false;
      accesses.add(access);
    }
    for (BasicBlock block : loop.members()) {
      for (Node node : block.nodes) {
        boolean isControl = node.op == Op.POLL || node == block.last() || node == store.inputs[1];
        if (!isControl && !accesses.contains(node) && !hasVectorForm(node, isNarrow)) return false;
      }
    }
    return true;
  }

  /**
   * Elements narrower than an {@code int} allow only operations whose low bits need no higher ones.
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
    return isRing
        || (!isNarrow
            && (opcode == Opcodes.FDIV
                || opcode == Opcodes.DDIV
                || (opcode >= Opcodes.ISHR && opcode <= Opcodes.LUSHR)));
  }
}
