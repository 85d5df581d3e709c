package dev.belljar.vm.jdk.memory;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;

/** Testing or clearing a referent must not keep it alive, and so has no barrier. */
@NativesOf({"java/lang/ref/Reference", "java/lang/ref/PhantomReference"})
public final class ReferenceNatives {
  private ReferenceNatives() {}

  @Native(leaf = true, pure = true)
  public static boolean refersTo0(ThreadContext thread, @Ref int self, @Ref int object) {
    return thread.memory.getInt(referentSlot(thread, self)) == object;
  }

  @Native(leaf = true)
  public static void clear0(ThreadContext thread, @Ref int self) {
    thread.memory.putInt(referentSlot(thread, self), 0);
  }

  static long referentSlot(ThreadContext thread, @Ref int reference) {
    return Layout.address(reference) + ((GuestThread) thread).known().referent;
  }

  @Native
  static @Ref int getAndClearReferencePendingList(GuestThread thread) {
    return thread.isolate().heap().takePendingReferences();
  }

  @Native
  static boolean hasReferencePendingList(GuestThread thread) {
    return thread.isolate().heap().pendingReferences() != 0;
  }

  @Native
  static void waitForReferencePendingList(GuestThread thread) {
    thread.isolate().collector().awaitPendingReferences(thread);
  }
}
