package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.EnclosingMethod;
import dev.belljar.vm.classfile.InnerClass;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a class relates to those around it: inner classes, nests and permitted subclasses. */
@NativesOf({"java/lang/Class", "jdk/internal/reflect/Reflection"})
final class NestingNatives {
  private NestingNatives() {}

  @Native
  static @Nullable Handle getEnclosingMethod0(GuestThread thread, VmClass type) {
    EnclosingMethod method =
        type.hasFile() ? type.current().file().attributes().enclosingMethod() : null;
    if (method == null) return null;
    Handle parts = thread.handle(Allocation.array(thread, thread.known().objectArray, 3));
    parts.setElement(
        0, Mirrors.of(thread, Resolver.resolveClass(thread, type.current(), method.classIndex())));
    if (method.name() != null && method.descriptor() != null) {
      parts.setElement(1, Strings.intern(thread, method.name()));
      parts.setElement(2, Strings.create(thread, method.descriptor()));
    }
    return parts;
  }

  @Native
  static @Nullable VmClass getDeclaringClass0(GuestThread thread, VmClass type) {
    InnerClass entry = ownEntry(type);
    if (entry == null || entry.outerClassIndex() == 0) return null;
    VmClass outer = Resolver.resolveClass(thread, type.current(), entry.outerClassIndex());
    for (InnerClass each : innerClasses(outer)) {
      if (declaresMember(outer, each)
          && names(outer, each.innerClassIndex(), type)
          && Resolver.resolveClass(thread, outer.current(), each.innerClassIndex()) == type)
        return outer;
    }
    throw thread.raise(
        Exceptions.INCOMPATIBLE_CLASS_CHANGE,
        outer + " and " + type + " disagree on InnerClasses attribute");
  }

  @Native
  static @Ref int getSimpleBinaryName0(GuestThread thread, VmClass type) {
    InnerClass entry = ownEntry(type);
    return entry == null || entry.simpleName() == null
        ? 0
        : Strings.intern(thread, entry.simpleName());
  }

  @Native
  static Handle getDeclaredClasses0(GuestThread thread, VmClass type) {
    List<VmClass> members = new ArrayList<>();
    for (InnerClass each : innerClasses(type))
      if (declaresMember(type, each))
        members.add(Resolver.resolveClass(thread, type.current(), each.innerClassIndex()));
    return Mirrors.arrayOf(thread, members);
  }

  @Native
  static VmClass getNestHost0(GuestThread thread, VmClass type) {
    return type.hasFile() ? Resolver.nestHost(thread, type) : type;
  }

  @Native
  static boolean areNestMates(GuestThread thread, VmClass first, VmClass second) {
    return getNestHost0(thread, first) == getNestHost0(thread, second);
  }

  @Native
  static Handle getNestMembers0(GuestThread thread, VmClass type) {
    VmClass host = Resolver.nestHost(thread, type);
    List<VmClass> members =
        resolvable(thread, host.current(), host.current().file().attributes().nestMemberIndices());
    members.removeIf(member -> getNestHost0(thread, member) != host);
    members.addFirst(host);
    return Mirrors.arrayOf(thread, members);
  }

  @Native
  static @Nullable Handle getPermittedSubclasses0(GuestThread thread, VmClass type) {
    if (!type.hasFile() || type.current().file().attributes().permittedSubclasses() == null)
      return null;
    return Mirrors.arrayOf(
        thread,
        resolvable(
            thread, type.current(), type.current().file().attributes().permittedSubclassIndices()));
  }

  /** The classes behind these pool entries, without those that cannot be loaded. */
  private static List<VmClass> resolvable(GuestThread thread, VmClass from, List<Integer> indices) {
    List<VmClass> found = new ArrayList<>();
    for (int index : indices) {
      try {
        VmClass type = Resolver.resolveClass(thread, from, index);
        if (type.hasFile()) found.add(type);
      } catch (GuestException e) {
        if (Exceptions.isPending(thread, "java/lang/VirtualMachineError")) throw e;
        thread.takeException();
      }
    }
    return found;
  }

  private static @Nullable InnerClass ownEntry(VmClass type) {
    for (InnerClass each : innerClasses(type))
      if (names(type, each.innerClassIndex(), type)) return each;
    return null;
  }

  private static boolean declaresMember(VmClass type, InnerClass entry) {
    return names(type, entry.outerClassIndex(), type);
  }

  private static boolean names(VmClass poolOwner, int index, VmClass type) {
    return index != 0 && poolOwner.current().pool().className(index).equals(type.name());
  }

  private static List<InnerClass> innerClasses(VmClass type) {
    return type.hasFile() ? type.current().file().attributes().innerClasses() : List.of();
  }
}
