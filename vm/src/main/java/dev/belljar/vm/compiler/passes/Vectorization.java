package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.StripMining.Stream;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/**
 * Lets the host vectorise a loop that reads some arrays and writes others. To the host all guest
 * arrays may alias, so it would keep such a loop scalar. Here the loop stores into a host array,
 * which aliases none of them, and each strip is then copied to its place.
 *
 * <p>The copy pays only if the host does vectorise the loop, so only loops of a {@link VectorShape}
 * get it. Reductions, and loops that touch one array at fixed distances, need no help.
 */
final class Vectorization {
  private static final HostMethod PREPARE = HostMethod.of(LeafCalls.class, "prepareStaging");
  private static final HostMethod FLUSH = HostMethod.of(LeafCalls.class, "flushStaged");
  private static final HostMethod MEETS_STAGED = HostMethod.of(LeafCalls.class, "meetsStaged");

  /**
   * An access that must not come after a store to the same element, if their arrays are the same.
   *
   * @param lead by how many iterations the access gets to each element first
   */
  private record Hazard(Stream access, Stream store, AffineIndex lead) {
    /** A variable in an index is taken to be positive, as the weight in a knapsack is. */
    boolean isLikely() {
      boolean isBehind = lead.constant() < 0;
      for (long factor : lead.terms().values()) isBehind |= factor < 0;
      return isBehind && access.array() == store.array();
    }
  }

  private final CountedLoop loop;
  private final List<Stream> streams;
  private final List<Hazard> hazards = new ArrayList<>();

  private Vectorization(CountedLoop loop, List<Stream> streams) {
    this.loop = loop;
    this.streams = streams;
  }

  /**
   * @param streams the accesses, in the order of the body
   * @param first the counter's value on entry to the loop
   * @param afterStrip where the copies go
   * @param length the iterations of the strip
   */
  static void tryStaging(
      CountedLoop loop,
      List<Stream> streams,
      Preheader preheader,
      Node first,
      Appender afterStrip,
      Node length) {
    if (!preheader.takesBoldGuards() || !VectorShape.fits(loop, streams)) return;
    List<Stream> stores = streams.stream().filter(Stream::stores).toList();
    Node pointer = stores.getFirst().access().inputs[0];
    if (streams.stream().allMatch(stream -> stream.access().inputs[0] == pointer)) return;

    Vectorization staging = new Vectorization(loop, streams);
    if (stores.size() > LeafCalls.STAGES || !stores.stream().allMatch(staging::findHazards)) return;
    for (Hazard hazard : staging.hazards) staging.guard(hazard, preheader, first);
    preheader.call(PREPARE);
    for (int i = 0; i < stores.size(); i++)
      staging.stage(stores.get(i), i * LeafCalls.STAGE_SIZE, afterStrip, length);
  }

  /** Returns false if the store is better not staged. */
  private boolean findHazards(Stream store) {
    boolean isLater = false;
    for (Stream other : streams) {
      isLater |= other == store;
      // The copies are in the order of the stores, so a later store wins as it should.
      if (other.access().stored != store.access().stored || (isLater && other.stores())) continue;
      long direction = store.index().stride(loop);
      if (other.index().stride(loop) != direction) return false;
      AffineIndex lead = AffineIndex.of(isLater ? -1 : 0).plus(other.index(), direction);
      if (lead != null) lead = lead.plus(store.index(), -direction);
      if (lead == null) return false;
      Hazard hazard = new Hazard(other, store, lead);
      if (hazard.isLikely()) return false;
      if (!lead.terms().isEmpty() || lead.constant() < 0) hazards.add(hazard);
    }
    return true;
  }

  private void guard(Hazard hazard, Preheader preheader, Node first) {
    Node lead =
        preheader.compute(
            Opcodes.LADD,
            hazard.lead.variablePart(loop, first, preheader),
            preheader.constant(hazard.lead.constant()));
    preheader.guard(
        preheader.call(MEETS_STAGED, hazard.access.array(), hazard.store.array(), lead),
        Condition.EQUAL,
        preheader.graph.constant(Kind.INT, 0));
  }

  /** A loop that goes down its array fills its stage from the end. */
  private void stage(Stream store, long stage, Appender code, Node length) {
    Node access = store.access();
    int element = access.stored.size();
    Node size = code.compute(Opcodes.LMUL, length, code.constant(element));
    Node from = code.constant(stage);
    Node to =
        code.compute(
            Opcodes.LADD,
            access.inputs[0],
            code.constant(Layout.ARRAY_ELEMENTS + access.number * element));
    access.number = stage;
    if (store.index().stride(loop) < 0) {
      access.number += (LeafCalls.STRIP - 1L) * element;
      Node back = code.compute(Opcodes.LSUB, code.constant(element), size);
      from = code.compute(Opcodes.LADD, back, code.constant(access.number));
      to = code.compute(Opcodes.LADD, to, back);
    }
    code.call(FLUSH, from, to, size);
    access.op = Op.STAGE_ELEMENT;
    access.inputs = new Node[] {access.inputs[1], access.inputs[2]};
  }
}
