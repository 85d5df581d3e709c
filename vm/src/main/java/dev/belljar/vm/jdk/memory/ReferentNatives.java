package dev.belljar.vm.jdk.memory;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Ref;

/**
 * The one way in which a guest gets hold of a referent. It is a native so that every tier has the
 * barrier, and no compiler takes the field for one that only the guest changes.
 */
@NativesOf("java/lang/ref/Reference")
public final class ReferentNatives {
  private ReferentNatives() {}

  @Native(leaf = true, pure = true)
  public static @Ref int get(ThreadContext thread, @Ref int self) {
    return Barrier.keepAlive(
        thread, thread.memory.getInt(ReferenceNatives.referentSlot(thread, self)));
  }
}
