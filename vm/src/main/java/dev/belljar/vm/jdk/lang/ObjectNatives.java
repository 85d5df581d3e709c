package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.BulkMemory;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.Waiting;
import java.util.concurrent.TimeUnit;

/** Identity, monitors and cloning. */
@NativesOf("java/lang/Object")
public final class ObjectNatives {
  private ObjectNatives() {}

  @Native(name = "getClass")
  static @Ref int classOf(GuestThread thread, @Ref int self) {
    return Mirrors.of(thread, thread.classOf(self));
  }

  @Native(name = "notify")
  static void wakeOne(GuestThread thread, @Ref int self) {
    Monitors.wake(thread, self, false);
  }

  @Native(name = "notifyAll")
  static void wakeAll(GuestThread thread, @Ref int self) {
    Monitors.wake(thread, self, true);
  }

  @Native
  static void wait0(GuestThread thread, Handle self, long millis) {
    if (millis < 0) throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "timeout value is negative");
    Monitors.await(
        thread,
        self,
        millis == 0
            ? Waiting.FOREVER
            : Math.min(TimeUnit.MILLISECONDS.toNanos(millis), Waiting.FOREVER - 1));
  }

  @Native(name = "hashCode", leaf = true)
  public static int identityHash(ThreadContext thread, @Ref int self) {
    return Monitors.identityHash(thread, self);
  }

  @Native(name = "clone")
  static @Ref int copy(GuestThread thread, Handle self) {
    VmClass type = self.type();
    if (type.isArray()) return copyArray(thread, self, type);
    if (!type.implementsInterface(thread.known().cloneable))
      throw thread.raise("java/lang/CloneNotSupportedException", type.binaryName());
    int copy = Allocation.instance(thread, type);
    long size = (long) type.instanceSize() - Layout.FIRST_FIELD;
    thread.memory.copy(
        self.address() + Layout.FIRST_FIELD, Layout.address(copy) + Layout.FIRST_FIELD, size);
    Barrier.afterStores(thread, thread.pointer(copy), type.instanceSize());
    return copy;
  }

  private static @Ref int copyArray(GuestThread thread, Handle array, VmClass type) {
    Kind kind = type.component().kind();
    int length = array.length();
    Prices.spendOnElements(thread, length);
    Handle copy = thread.handle(Allocation.array(thread, type, length));
    BulkMemory.copy(
        thread,
        array.ref(),
        Layout.ARRAY_ELEMENTS,
        copy.ref(),
        Layout.ARRAY_ELEMENTS,
        (long) length << kind.shift(),
        kind == Kind.REFERENCE);
    return copy.ref();
  }
}
