package dev.belljar.vm.jdk.invoke;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.jdk.reflect.ReflectedMembers;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

@NativesOf("java/lang/invoke/MethodHandleNatives")
final class MethodHandleNatives {
  /** {@code Lookup.UNCONDITIONAL}: such a lookup belongs to no loader. */
  private static final int UNCONDITIONAL = 0x20;

  private MethodHandleNatives() {}

  /** Points a {@code MemberName} at a reflected field, method or constructor. */
  @Native
  static void init(GuestThread thread, Handle member, Handle reflected) {

    if (reflected.isInstanceOf(thread.jdkClass("java/lang/reflect/Field"))) {
      MemberNames.fill(thread, member, ReflectedMembers.fieldOf(thread, reflected), false);
      member.put("name", reflected.getObject("name"));
      member.put("type", reflected.getObject("type"));
      return;
    }
    VmMethod method = ReflectedMembers.methodOf(thread, reflected);
    if (!method.isSignaturePolymorphic())
      MemberNames.fill(thread, member, method.holder(), method, true);
  }

  /** Fields get their name and type from the start, so only methods are left to complete. */
  @Native
  static void expand(GuestThread thread, Handle member) {
    if (member.getLong("vmtarget") == 0 || MemberNames.isField(member)) return;
    VmMethod method = thread.classes.method(member.getLong("vmtarget"));
    if (member.getInt("name") == 0) member.put("name", Strings.intern(thread, method.name()));
    if (member.getInt("type") == 0) member.putString("type", method.descriptor());
  }

  @Native
  static Handle resolve(
      GuestThread thread,
      Handle member,
      @Nullable VmClass caller,
      int lookupMode,
      boolean speculative) {
    if (member.getLong("vmtarget") != 0
        && MemberNames.referenceKind(member) != Opcodes.H_NEWINVOKESPECIAL) return member;
    try {
      MemberNames.resolve(thread, member, caller, (lookupMode & UNCONDITIONAL) == 0);
      return member;
    } catch (GuestException e) {
      if (!speculative) throw e;
      thread.takeException();
      return thread.handle(0);
    }
  }

  @Native(name = {"objectFieldOffset", "staticFieldOffset"})
  static long fieldOffset(GuestThread thread, Handle member) {
    if (!MemberNames.isField(member) || member.getLong("vmtarget") == 0)
      throw thread.raise(Exceptions.INTERNAL_ERROR, "mname not resolved");
    return (int) member.getLong("vmtarget");
  }

  @Native
  static VmClass staticFieldBase(GuestThread thread, Handle member) {
    return thread.classes.get((int) (member.getLong("vmtarget") >>> Integer.SIZE));
  }

  /**
   * For the JDK's assertions: an index that is negative exactly for a direct call, and the member's
   * holder or itself.
   */
  @Native
  static Handle getMemberVMInfo(GuestThread thread, Handle member) {
    int kind = MemberNames.referenceKind(member);
    boolean isField = MemberNames.isField(member);
    long index =
        isField || kind == Opcodes.H_INVOKEVIRTUAL || kind == Opcodes.H_INVOKEINTERFACE
            ? member.getLong("vmtarget")
            : -1;
    Handle info = thread.handle(Allocation.array(thread, Kind.REFERENCE, 2));
    info.setElement(
        0, Calls.jdkStatic(thread, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", index));
    info.setElement(1, isField ? member.getObject("clazz") : member);
    return info;
  }

  /** Lists no constants for the JDK's assertions to compare, like a product build of HotSpot. */
  @Native
  static int getNamedCon() {
    return 0;
  }

  @Native(name = {"setCallSiteTargetNormal", "setCallSiteTargetVolatile"})
  static void setCallSiteTarget(Handle site, Handle target) {
    Raw.UNSAFE.storeFence();
    site.put("target", target);
    Raw.UNSAFE.fullFence();
  }
}
