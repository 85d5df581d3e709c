package dev.belljar.vm.jdk.invoke;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.linker.MemberResolution;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Resolves and fills in the guest's {@code MemberName}s. */
final class MemberNames {
  // The layout of MemberName.flags, above the member's modifiers.
  private static final int IS_METHOD = 0x10000;
  private static final int IS_CONSTRUCTOR = 0x20000;
  private static final int IS_FIELD = 0x40000;
  private static final int CALLER_SENSITIVE = 0x100000;
  private static final int TRUSTED_FINAL = 0x200000;
  private static final int HIDDEN_MEMBER = 0x400000;
  private static final int KIND_SHIFT = 24;

  private MemberNames() {}

  static boolean isField(Handle member) {
    return (member.getInt("flags") & IS_FIELD) != 0;
  }

  /** JVMS table 5.4.3.5-A. */
  static int referenceKind(Handle member) {
    return member.getInt("flags") >>> KIND_SHIFT & 0xf;
  }

  /**
   * @param caller the class whose access is checked, if any
   * @param constrained whether the caller's loader must agree on the member's types
   */
  static void resolve(
      GuestThread thread, Handle member, @Nullable VmClass caller, boolean constrained) {
    VmClass owner = Mirrors.classOf(thread, member.getObject("clazz").nonNull());
    if (owner.isArray()) owner = thread.known().object;
    String name = member.getObject("name").string();
    String descriptor = descriptorOf(thread, member.getObject("type"));
    int kind = referenceKind(member);
    if (owner.isPrimitive()) throw unresolvable(thread, member);
    thread.engine().linker().link(thread, owner);
    if (isField(member)) {
      // The JDK's code checks access to fields.
      VmField field = MemberResolution.field(thread, null, owner, name, descriptor);
      if (caller != null && constrained) Constraints.imposeForField(thread, caller, field);
      fill(thread, member, field, kind >= Opcodes.H_PUTFIELD);
      return;
    }
    if (!descriptor.startsWith("(")
        || name.equals("<clinit>")
        || name.equals("<init>") != ((member.getInt("flags") & IS_CONSTRUCTOR) != 0))
      throw unresolvable(thread, member);
    int opcode = MemberResolution.opcodeOf(kind);
    MemberResolution.checkOwnerKind(thread, owner, opcode);
    VmMethod method = MemberResolution.method(thread, caller, owner, name, descriptor);
    if (caller != null && constrained) Constraints.imposeForMethod(thread, caller, owner, method);
    MemberResolution.checkStaticness(thread, owner, method, opcode);
    // The JDK makes its own invokers for these.
    if (method.isSignaturePolymorphic() && method.isPublic()) throw unresolvable(thread, member);
    if (isFormOfAbsentSpecies(thread, method)) throw unresolvable(thread, member);
    if (opcode == Opcodes.INVOKESPECIAL)
      method = MemberResolution.selectSpecial(thread, caller, owner, method);
    fill(thread, member, owner, method, opcode != Opcodes.INVOKESPECIAL);
  }

  /**
   * The image has ready-made lambda forms for some species of bound handle that it lacks. Each
   * isolate defines its own such species, which shared code cannot name. Told that the form is
   * missing, the JDK generates one too.
   */
  private static boolean isFormOfAbsentSpecies(GuestThread thread, VmMethod method) {
    if (!method.holder().name().endsWith("$Holder")
        || !method.holder().isOfImage()
        || method.info().code() == null) return false;
    MethodBody body = method.body();
    for (int pc = 0; pc < body.length(); pc++) {
      if (body.opcode(pc) == Opcodes.CHECKCAST
          && ClassLoading.findLoaded(
                  thread, method.holder(), body.pool().className(body.poolIndex(pc)))
              == null) return true;
    }
    return false;
  }

  private static GuestException unresolvable(GuestThread thread, Handle member) {
    return isField(member)
        ? thread.raise("java/lang/NoSuchFieldError", "field resolution failed")
        : thread.raise("java/lang/NoSuchMethodError", "method resolution failed");
  }

  /** A member's type is a {@code MethodType}, a {@code Class} or a descriptor. */
  private static String descriptorOf(GuestThread thread, Handle type) {
    if (type.type() == thread.known().string) return type.string();
    if (type.type() == thread.known().mirror)
      return Mirrors.classOf(thread, type.ref()).descriptor();
    StringBuilder descriptor = new StringBuilder("(");
    Handle parameters = type.getObject("ptypes");
    if (parameters.length() > 255)
      throw new CorruptGuestError("a method type has " + parameters.length() + " parameters");
    for (int i = 0; i < parameters.length(); i++)
      descriptor.append(Mirrors.classOf(thread, (int) parameters.element(i)).descriptor());
    return descriptor
        .append(')')
        .append(Mirrors.classOf(thread, type.getInt("rtype")).descriptor())
        .toString();
  }

  static void fill(GuestThread thread, Handle member, VmField field, boolean setter) {
    VmClass holder = field.holder();
    int kind =
        field.isStatic()
            ? (setter ? Opcodes.H_PUTSTATIC : Opcodes.H_GETSTATIC)
            : setter ? Opcodes.H_PUTFIELD : Opcodes.H_GETFIELD;
    boolean trusted =
        field.isFinal()
            && (field.isStatic()
                || holder.isHidden()
                || holder.file().attributes().recordComponents() != null);
    store(
        thread,
        member,
        holder,
        field.accessFlags() | IS_FIELD | (trusted ? TRUSTED_FINAL : 0),
        kind,
        (long) field.source().id() << Integer.SIZE | field.pinnedOffset());
  }

  /**
   * @param selects whether the receiver selects the method, if it can be overridden
   */
  static void fill(
      GuestThread thread, Handle member, VmClass owner, VmMethod method, boolean selects) {
    VmClass holder = method.holder();
    int kind;
    if (method.isStatic()) kind = Opcodes.H_INVOKESTATIC;
    // The receiver's lambda form stands in for invokeBasic: see Callees.selected.
    else if (method.isSignaturePolymorphic()) kind = Opcodes.H_INVOKEVIRTUAL;
    else if (!selects || method.needsNoSelection()) kind = Opcodes.H_INVOKESPECIAL;
    else if (holder.isInterface() && owner.isInterface()) kind = Opcodes.H_INVOKEINTERFACE;
    else kind = Opcodes.H_INVOKEVIRTUAL;
    // A class that inherits an interface's method counts as declaring it.
    if (kind == Opcodes.H_INVOKEVIRTUAL && holder.isInterface()) holder = owner;
    int flags = method.accessFlags() | (method.isConstructor() ? IS_CONSTRUCTOR : IS_METHOD);
    if (method.hasJdkAnnotation("Ljdk/internal/reflect/CallerSensitive;"))
      flags |= CALLER_SENSITIVE;
    if (method.isHidden()) flags |= HIDDEN_MEMBER;
    store(thread, member, holder, flags, kind, method.id());
  }

  private static void store(
      GuestThread thread, Handle member, VmClass holder, int flags, int kind, long target) {
    member.put("clazz", Mirrors.of(thread, holder));
    member.put("flags", flags | kind << KIND_SHIFT);
    member.put("vmtarget", target);
  }
}
