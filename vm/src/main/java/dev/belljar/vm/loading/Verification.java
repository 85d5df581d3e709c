package dev.belljar.vm.loading;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.UpperLayers;
import dev.belljar.vm.verifier.ClassHierarchy;
import dev.belljar.vm.verifier.Verifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Links a class: its supertypes, then its code, then the constraints of its overriding methods.
 * Even a class that the guest defines in the boot loader is verified, because the interpreter and
 * the compiler trust all code that they are given.
 *
 * <p>For a snapshot's class, the outcome may rest on classes that only one isolate has. It then
 * holds in that isolate alone, and each of its siblings verifies the class again.
 */
public final class Verification implements UpperLayers.ClassLinker {
  /** The key of the private link that says that a class has been verified in this isolate. */
  private static final int VERIFIED = Integer.MIN_VALUE;

  @Override
  public void link(GuestThread thread, VmClass type) {
    if (isLinked(thread, type)) return;
    // A chain of supertypes can be as long as the guest likes, so the host's stack must not follow
    // it.
    Deque<VmClass> pending = new ArrayDeque<>(List.of(type));
    while (!pending.isEmpty()) {
      VmClass supertype = findSupertype(pending.getFirst(), each -> !isLinked(thread, each));
      if (supertype != null) pending.push(supertype);
      else linkAlone(thread, pending.pop());
    }
  }

  private static boolean isLinked(GuestThread thread, VmClass type) {
    return type.isVerified() || thread.isolate().loaders().links().get(type, VERIFIED) != null;
  }

  private static @Nullable VmClass findSupertype(VmClass type, Predicate<VmClass> wanted) {
    VmClass superclass = type.superclass();
    if (superclass != null && wanted.test(superclass)) return superclass;
    for (VmClass each : type.interfaces()) if (wanted.test(each)) return each;
    return null;
  }

  /** A program's own loader may meet other constraints in each isolate. */
  private static boolean holdsForAll(VmClass type, Set<VmClass> consulted) {
    if (!type.realm().isSnapshot()) return true;
    if (type.loaderId() > Origin.APP_LOADER) return false;
    for (VmClass each : consulted) if (!type.mayShareLinkTo(each)) return false;
    return findSupertype(type, each -> !each.isVerified()) == null;
  }

  private static void linkAlone(GuestThread thread, VmClass type) {
    if (isLinked(thread, type)) return;
    try (var _ = thread.scope()) {
      Set<VmClass> consulted = new HashSet<>();
      Verifier.verify(type.file(), new Hierarchy(thread, type, consulted));
      Constraints.imposeForOverrides(thread, type);
      if (holdsForAll(type, consulted)) {
        type.markVerified();
      } else {
        type.markVerifiedSomewhere();
        thread.isolate().loaders().links().putIfAbsent(type, VERIFIED, true);
      }
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  /** Checks the code of a revision, which no other isolate has. */
  public static void verify(GuestThread thread, VmClass revision) {
    Verifier.verify(revision.file(), new Hierarchy(thread, revision, new HashSet<>()));
  }

  private record Hierarchy(GuestThread thread, VmClass type, Set<VmClass> consulted)
      implements ClassHierarchy {
    @Override
    public LoadedClass current() {
      return new View(type.subject());
    }

    @Override
    public LoadedClass load(String name) {
      try (var _ =
          ClassLoading.needing(thread, name, IsolateListener.Need.VERIFICATION, type.name())) {
        VmClass found = ClassLoading.resolve(thread, type, name);
        consulted.add(found);
        return new View(found);
      }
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
      return type.upcoming().file();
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
