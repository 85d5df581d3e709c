package dev.belljar.vm.registry;

import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.VmClass;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives an engine's {@link Guard}s their slots, and gives all links that rest on the same fact the
 * same guard. An isolate that has established the fact once then passes all of them.
 */
public final class GuardTable {
  /**
   * The fact that resolution has succeeded and led to a class.
   *
   * @param askers who has resolved the class, within the loader: a package, or one pool entry
   */
  public record Fact(int loaderId, Object askers, VmClass target) {}

  private static final class Counted {
    final Fact fact;
    final Guard guard;
    int uses;

    Counted(Fact fact, Guard guard) {
      this.fact = fact;
      this.guard = guard;
    }
  }

  private final BitSet slots = new BitSet();
  private long lastSerial;
  private final Map<Fact, Counted> byFact = new HashMap<>();

  /** For each class, the guards that its pool entries use. */
  private final Map<VmClass, Map<Integer, Counted>> uses = new HashMap<>();

  synchronized Guard newPresence(VmClass type) {
    return newGuard(type.loaderId(), type);
  }

  private Guard newGuard(int loaderId, VmClass target) {
    int slot = slots.nextClearBit(0);
    slots.set(slot);
    return new Guard(slot, ++lastSerial, loaderId, target);
  }

  /** The guard for a fact, which a pool entry uses from now on in place of any other. */
  public synchronized Guard use(VmClass from, int index, Fact fact) {
    Counted counted =
        byFact.computeIfAbsent(
            fact, _ -> new Counted(fact, newGuard(fact.loaderId(), fact.target())));
    counted.uses++;
    Counted before = uses.computeIfAbsent(from, _ -> new HashMap<>()).put(index, counted);
    if (before != null) endUse(before);
    return counted.guard;
  }

  private void endUse(Counted counted) {
    if (--counted.uses > 0) return;
    byFact.remove(counted.fact);
    slots.clear(counted.guard.slot);
  }

  /** For a class that leaves the cache. */
  synchronized void forget(VmClass type) {
    slots.clear(type.presence().slot);
    Map<Integer, Counted> own = uses.remove(type);
    if (own != null) own.values().forEach(this::endUse);
  }
}
