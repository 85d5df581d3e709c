package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.runtime.ClassLinker;
import dev.belljar.vm.runtime.Clue;
import dev.belljar.vm.runtime.Clues;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.verifier.ClassHierarchy;
import dev.belljar.vm.verifier.Verifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Links a class: its supertypes, then its code, then the constraints of its overriding methods.
 * Even a class that the guest defines in the boot loader is verified, because the interpreter and
 * the compiler trust all code that they are given.
 */
public final class Verification implements ClassLinker {
  @Override
  public void link(GuestThread thread, VmClass type) {
    if (type.isVerified()) return;
    // A chain of supertypes can be as long as the guest likes, so the host's stack must not follow
    // it.
    Deque<VmClass> pending = new ArrayDeque<>(List.of(type));
    while (!pending.isEmpty()) {
      VmClass supertype = unlinkedSupertype(pending.getFirst());
      if (supertype != null) pending.push(supertype);
      else linkAlone(thread, pending.pop());
    }
  }

  private static @Nullable VmClass unlinkedSupertype(VmClass type) {
    VmClass superclass = type.superclass();
    if (superclass != null && !superclass.isVerified()) return superclass;
    for (VmClass each : type.interfaces()) if (!each.isVerified()) return each;
    return null;
  }

  private static void linkAlone(GuestThread thread, VmClass type) {
    if (type.isVerified()) return;
    try (var _ = thread.scope()) {
      Verifier.verify(type.file(), new Hierarchy(thread, type));
      Constraints.imposeForOverrides(thread, type);
      type.markVerified();
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private record Hierarchy(GuestThread thread, VmClass type) implements ClassHierarchy {
    @Override
    public LoadedClass current() {
      return new View(type);
    }

    @Override
    public LoadedClass load(String name) {
      return new View(ClassLoading.resolve(thread, type, name));
    }

    @Override
    public void abandoned(MethodInfo method, int bci, String mnemonic) {
      int line = method.code() == null ? -1 : method.code().lineAt(bci);
      var place =
          new StackTraceElement(
              type.binaryName(), method.name(), type.file().attributes().sourceFile(), line);
      Clues.attach(
          thread, new Clue.Purpose("the verifier, checking the " + mnemonic + " in " + place));
    }

    @Override
    public boolean isInCurrentPackage(LoadedClass other) {
      return type.isInSameRuntimePackage(((View) other).type());
    }
  }

  /** A class as the verifier sees it. */
  public record View(VmClass type) implements ClassHierarchy.LoadedClass {
    @Override
    public ClassFile classFile() {
      return type.file();
    }

    @Override
    public String name() {
      return type.name();
    }

    @Override
    public @Nullable View superclass() {
      return type.superclass() == null ? null : new View(type.superclass());
    }

    // By hand, because linking a record's own would slow every start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof View view && view.type == type;
    }

    @Override
    public int hashCode() {
      return type.id();
    }
  }
}
