package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.loading.Access;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Resolves fields and methods by name, for instructions and method handles alike (JVMS 5.4.3.2 to
 * 5.4.3.4). Here {@code from} is the class that asks, or null to skip access checks, and {@code
 * owner} is the class that it names. Loader constraints are left to the caller.
 */
public final class MemberResolution {
  private static final String NO_SUCH_METHOD = "java/lang/NoSuchMethodError";

  private MemberResolution() {}

  public static VmField field(
      GuestThread thread, @Nullable VmClass from, VmClass owner, String name, String descriptor) {
    VmField field = Members.findField(owner, name, descriptor);
    if (field == null) {
      throw missing(
          thread,
          new Clue.MissingMember(owner, name, descriptor),
          "java/lang/NoSuchFieldError",
          "Class "
              + owner
              + " does not have member field '"
              + Descriptors.javaName(descriptor)
              + " "
              + name
              + "'");
    }
    if (from != null && !canAccess(thread, from, owner, field.holder(), field.accessFlags()))
      throw refused(thread, from, field.holder(), field.accessFlags(), "field " + field);

    return field;
  }

  public static VmMethod method(
      GuestThread thread, @Nullable VmClass from, VmClass owner, String name, String descriptor) {
    VmMethod method = polymorphicMethod(owner, name);
    if (method == null) method = Members.findMethod(owner, name, descriptor);
    if (method == null)
      throw missing(
          thread,
          new Clue.MissingMember(owner, name, descriptor),
          NO_SUCH_METHOD,
          quote(owner, name, descriptor));
    if (from != null) {
      boolean clonesArray = owner.isArray() && name.equals("clone");
      if (!clonesArray && !canAccess(thread, from, owner, method.holder(), method.accessFlags())) {
        throw refused(
            thread, from, method.holder(), method.accessFlags(), "method '" + method + "'");
      }
    }
    if (method.isConstructor() && method.holder() != owner) {
      throw missing(
          thread,
          new Clue.MissingMember(owner, name, descriptor),
          NO_SUCH_METHOD,
          owner
              + ": method 'void <init>("
              + Descriptors.javaParameters(descriptor)
              + ")' not found");
    }
    return method;
  }

  /** JVMS 5.4.3.3, step 2: such a method answers to any descriptor. */
  public static @Nullable VmMethod polymorphicMethod(VmClass owner, String name) {
    if (!owner.isOfImage() || !VmMethod.declaresPolymorphicMethods(owner.name())) return null;
    for (VmMethod method : owner.methods())
      if (method.name().equals(name) && method.isSignaturePolymorphic()) return method;
    return null;
  }

  /** JVMS 6.5, invokespecial: the method that a call of a resolved one runs. */
  public static VmMethod selectSpecial(
      GuestThread thread, @Nullable VmClass from, VmClass owner, VmMethod resolved) {
    if (resolved.isConstructor()) return resolved;
    if (from != null
        && owner.isInterface()
        && from != owner
        && !from.upcoming().interfaces().contains(owner)) {
      throw incompatible(
          thread,
          "Interface method reference: "
              + quote(owner, resolved.name(), resolved.descriptor())
              + ", is in an indirect superinterface of "
              + from);
    }
    VmClass start = owner;
    if (from != null && from != owner && !owner.isInterface() && from.isSubtypeOf(owner))
      start = Objects.requireNonNull(from.superclass());
    VmMethod selected =
        start == owner
            ? resolved
            : Members.findMethod(start, resolved.name(), resolved.descriptor());
    if (selected == null) selected = resolved;
    if (selected.isStatic())
      throw incompatible(
          thread,
          "Expected instance not static method "
              + quote(owner, resolved.name(), resolved.descriptor()));
    if (selected.holder().isInterface() && selected.holder() != start)
      selected = soleDefault(thread, start, selected);
    if (selected.isAbstract())
      throw thread.raise(
          "java/lang/AbstractMethodError", quote(owner, resolved.name(), resolved.descriptor()));
    return selected;
  }

  private static VmMethod soleDefault(GuestThread thread, VmClass start, VmMethod candidate) {
    try {
      return candidate.isAbstract() ? candidate : Dispatch.defaultMethod(start, candidate);
    } catch (LinkageFailure conflict) {
      throw thread.raise(conflict);
    }
  }

  /** JVMS 5.4.4. The verifier checks the receiver of a protected member. */
  static boolean canAccess(
      GuestThread thread, VmClass from, VmClass owner, VmClass holder, int flags) {
    if (Modifier.isPublic(flags) || from == holder) return true;
    if (Modifier.isPrivate(flags))
      return Nests.hostOf(thread, from) == Nests.hostOf(thread, holder);
    if (from.isInSameRuntimePackage(holder)) return true;
    return Modifier.isProtected(flags)
        && from.isSubtypeOf(holder)
        && (Modifier.isStatic(flags) || from.isSubtypeOf(owner) || owner.isSubtypeOf(from));
  }

  private static GuestException refused(
      GuestThread thread, VmClass from, VmClass holder, int flags, String member) {
    boolean isPrivate = Modifier.isPrivate(flags);
    String modifiers =
        (Modifier.isAbstract(flags) ? "abstract " : "")
            + (Modifier.isProtected(flags) ? "protected " : isPrivate ? "private " : "");
    return thread.raise(
        Access.ILLEGAL_ACCESS,
        "class "
            + from
            + " tried to access "
            + modifiers
            + member
            + " ("
            + Whereabouts.ofBoth(thread, from, holder)
            + ")"
            + (isPrivate ? Nests.obstacles(thread, from, holder) : ""));
  }

  /**
   * Checks that the owner is the kind of type that {@code invokevirtual} or {@code invokeinterface}
   * needs.
   */
  public static void checkOwnerKind(GuestThread thread, VmClass owner, int opcode) {
    if (opcode == Opcodes.INVOKEVIRTUAL && owner.isInterface())
      throw incompatible(thread, "Found interface " + owner + ", but class was expected");
    if (opcode == Opcodes.INVOKEINTERFACE && !owner.isInterface())
      throw incompatible(thread, "Found class " + owner + ", but interface was expected");
  }

  /** Checks that the method is static exactly if the opcode is {@code invokestatic}. */
  public static void checkStaticness(
      GuestThread thread, VmClass owner, VmMethod method, int opcode) {
    if (method.isStatic() == (opcode == Opcodes.INVOKESTATIC)) return;
    String expectation =
        switch (opcode) {
          case Opcodes.INVOKESTATIC -> "Expected static method ";
          case Opcodes.INVOKEVIRTUAL, Opcodes.INVOKESPECIAL -> "Expecting non-static method ";
          default -> "Expected instance not static method ";
        };
    throw incompatible(thread, expectation + quote(owner, method.name(), method.descriptor()));
  }

  /** The instruction that a method handle of this kind stands for (JVMS table 5.4.3.5-A). */
  public static int opcodeOf(int referenceKind) {
    return switch (referenceKind) {
      case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
      case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
      case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
      default -> Opcodes.INVOKESPECIAL;
    };
  }

  static String quote(VmClass owner, String name, String descriptor) {
    return "'" + Descriptors.javaSignature(owner.binaryName(), name, descriptor) + "'";
  }

  static GuestException incompatible(GuestThread thread, String message) {
    return thread.raise(Exceptions.INCOMPATIBLE_CLASS_CHANGE, message);
  }

  private static GuestException missing(
      GuestThread thread, Clue clue, String error, String message) {
    return Clues.attach(thread, thread.raise(error, message), clue);
  }
}
