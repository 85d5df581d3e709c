package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.loading.Access;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Resolves the references that instructions make, with the checks that each opcode adds (JVMS 6.5).
 * It initialises no class, but any method may run guest code. A repeated call is cheap.
 */
public final class Resolver {
  /** From this version on, only an initialiser may assign a final field. */
  private static final int STRICT_FINALS_VERSION = Opcodes.V9;

  private Resolver() {}

  public static VmClass resolveClass(GuestThread thread, VmClass from, int index) {
    if (Links.get(thread, from, index) instanceof VmClass known) return known;
    try (var _ = thread.scope()) {
      // Its own entry is the only way to name a hidden class.
      VmClass type =
          index == from.pool().thisClassIndex()
              ? from.subject()
              : ClassLoading.resolve(thread, from, from.pool().className(index));
      Access.check(thread, from.subject(), type);
      Links.put(thread, from, index, type);
      return type;
    } catch (GuestException e) {
      if (Links.peek(thread, from, index) instanceof VmClass winner) {
        thread.takeException();
        return winner;
      }
      Links.putFailure(thread, from, index);
      throw e;
    }
  }

  public static VmClass nestHost(GuestThread thread, VmClass type) {
    return Nests.hostOf(thread, type);
  }

  /** The field that the instruction at this pc reads or writes. */
  public static VmField resolveField(GuestThread thread, VmMethod from, int pc) {
    int opcode = from.body().opcode(pc);
    int index = from.body().poolIndex(pc);
    VmField field = field(thread, from.source(), index);
    boolean expectsStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
    if (field.isStatic() != expectsStatic) {
      throw MemberResolution.incompatible(
          thread,
          "Expected " + describeField(thread, from.source(), index, expectsStatic, " field "));
    }
    if (field.isFinal() && (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC))
      checkFinalUpdate(thread, from, index, field);
    return field;
  }

  private static void checkFinalUpdate(
      GuestThread thread, VmMethod from, int index, VmField field) {
    VmClass type = from.holder();
    String initializer = field.isStatic() ? "<clinit>" : "<init>";
    String culprit;
    if (field.holder() != type) culprit = "class (" + type + ") than the field's declaring class";
    else if (from.source().file().majorVersion() >= STRICT_FINALS_VERSION
        && !from.name().equals(initializer))
      culprit = "method (" + from.name() + ") than the initializer method " + initializer + " ";
    else return;
    throw thread.raise(
        Access.ILLEGAL_ACCESS,
        "Update to "
            + describeField(thread, from.source(), index, field.isStatic(), " final field ")
            + " attempted from a different "
            + culprit);
  }

  private static String describeField(
      GuestThread thread, VmClass from, int index, boolean isStatic, String noun) {
    return (isStatic ? "static" : "non-static")
        + noun
        + ownerOf(thread, from, index)
        + "."
        + from.pool().memberName(index);
  }

  /** The field that a pool entry names. */
  public static VmField field(GuestThread thread, VmClass from, int index) {
    if (Links.get(thread, from, index) instanceof VmField known) return known;
    VmClass owner = ownerOf(thread, from, index);
    try (var _ = thread.scope()) {
      String name = from.pool().memberName(index);
      String descriptor = from.pool().memberDescriptor(index);
      VmField field = Revisions.findField(from, owner, name, descriptor);
      if (field == null)
        field = MemberResolution.field(thread, checked(from), owner, name, descriptor);
      Constraints.imposeForField(thread, from, field);
      Links.put(thread, from, index, field);
      return field;
    }
  }

  /**
   * What the invoke instruction at this pc calls. For a {@link CallTarget.Linked}, this isolate's
   * slots are filled.
   */
  public static CallTarget resolveCall(GuestThread thread, VmMethod from, int pc) {
    int opcode = from.body().opcode(pc);
    if (opcode == Opcodes.INVOKEDYNAMIC) return CallSites.linkDynamic(thread, from, pc);
    VmClass caller = from.source();
    int index = from.body().poolIndex(pc);
    VmClass owner = ownerOf(thread, caller, index);
    VmMethod method = method(thread, caller, index, opcode);
    if (method.isSignaturePolymorphic() && method.holder().isOfImage())
      return CallSites.linkPolymorphic(thread, caller, index, method);
    if (opcode == Opcodes.INVOKESPECIAL) {
      boolean checksReceiver = caller.isInterface() && !method.isConstructor();
      return new CallTarget.Direct(
          MemberResolution.selectSpecial(thread, from.holder(), owner, method),
          checksReceiver ? from.holder() : null);
    }
    VmClass required = opcode == Opcodes.INVOKEINTERFACE ? owner : null;
    return method.needsNoSelection()
        ? new CallTarget.Direct(method, required)
        : new CallTarget.Virtual(method, required);
  }

  /**
   * Links those of a method's {@code invokedynamic} sites that take no bootstrap method and no
   * initialiser, ahead of their first run. It may load classes.
   */
  public static void linkEarly(GuestThread thread, VmMethod method) {
    CallSites.linkEarly(thread, method);
  }

  /** Resolves a method reference for use by this opcode. */
  static VmMethod method(GuestThread thread, VmClass from, int index, int opcode) {
    VmClass owner = ownerOf(thread, from, index);
    MemberResolution.checkOwnerKind(thread, owner, opcode);
    VmMethod method =
        Links.get(thread, from, index) instanceof VmMethod known
            ? known
            : linkMethod(thread, from, index, owner);
    MemberResolution.checkStaticness(thread, owner, method, opcode);
    return method;
  }

  private static VmMethod linkMethod(GuestThread thread, VmClass from, int index, VmClass owner) {
    ConstantPool pool = from.pool();
    String name = pool.memberName(index);
    String descriptor = pool.memberDescriptor(index);
    if (owner.isInterface() != (pool.tag(index) == ConstantPool.INTERFACE_METHOD_REF)) {
      throw MemberResolution.incompatible(
          thread,
          "Method "
              + MemberResolution.quote(owner, name, descriptor)
              + " must be "
              + (owner.isInterface() ? "Interface" : "")
              + "Methodref constant");
    }
    try (var _ = thread.scope()) {
      VmMethod method = Revisions.findMethod(from, owner, name, descriptor);
      if (method == null)
        method = MemberResolution.method(thread, checked(from), owner, name, descriptor);
      Constraints.imposeForMethod(thread, from, owner, method);
      Links.put(thread, from, index, method);
      return method;
    }
  }

  private static @Nullable VmClass checked(VmClass from) {
    return ClassLoading.isTrusted(from.subject()) ? null : from.subject();
  }

  /** The class that a field or method reference names. */
  static VmClass ownerOf(GuestThread thread, VmClass from, int memberIndex) {
    return resolveClass(thread, from, from.pool().memberClassIndex(memberIndex));
  }
}
