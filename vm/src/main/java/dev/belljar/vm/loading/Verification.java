package dev.belljar.vm.loading;

import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.UpperLayers;
import dev.belljar.vm.verifier.ClassHierarchy;
import dev.belljar.vm.verifier.Verifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Links a class: its supertypes, then its code, then the constraints of its overriding methods.
 * Even a class that the guest defines in the boot loader is verified, because the interpreter and
 * the compiler trust all code that they are given.
 *
 * <p>The verdict on a cached class rests on the classes that the verifier has loaded. Each isolate
 * loads those again, in the same order, and runs the verifier only if one of them differs.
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

  private static void linkAlone(GuestThread thread, VmClass type) {
    if (isLinked(thread, type)) return;
    try (var _ = thread.scope()) {
      Hierarchy hierarchy = new Hierarchy(thread, type);
      if (!hierarchy.repeats(type.verifiedAgainst())) {
        Verifier.verify(type.file(), hierarchy);
        hierarchy.keepConsulted();
      }
      Constraints.imposeForOverrides(thread, type);
      if (thread.isolate().owns(type)) {
        type.markVerified();
      } else {
        type.markVerifiedSomewhere();
        thread.isolate().loaders().links().putIfAbsent(type, VERIFIED, true);
      }
      for (IsolateListener each : thread.isolate().listeners()) each.linked(thread, type);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  /** Checks the code of a revision, which no other isolate has. */
  public static void verify(GuestThread thread, VmClass revision) {
    Verifier.verify(revision.file(), new Hierarchy(thread, revision));
  }

  private static final class Hierarchy implements ClassHierarchy {
    private final GuestThread thread;
    private final VmClass type;
    private final Set<VmClass> consulted = new LinkedHashSet<>();

    /** What a loader threw in {@link #repeats}. It is not asked again, since it would notice. */
    private final Map<String, Handle> failures = new HashMap<>();

    Hierarchy(GuestThread thread, VmClass type) {
      this.thread = thread;
      this.type = type;
    }

    /** Loads the classes that an earlier verification did, while they turn out to be the same. */
    boolean repeats(@Nullable List<VmClass> earlier) {
      if (earlier == null) return false;
      for (VmClass each : earlier) {
        try {
          if (load(each.name()).type() != each) return false;
        } catch (GuestException e) {
          failures.put(each.name(), thread.handle(thread.takeException()));
          return false;
        }
      }
      return true;
    }

    void keepConsulted() {
      if (thread.isolate().owns(type)) return;
      for (VmClass each : consulted) if (each.sharing() == Sharing.PRIVATE) return;
      type.setVerifiedAgainst(List.copyOf(consulted));
    }

    @Override
    public LoadedClass current() {
      return new View(type.subject());
    }

    @Override
    public View load(String name) {
      Handle failure = failures.get(name);
      if (failure != null) throw thread.raise(failure);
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
      return type.upcoming().superclass() instanceof VmClass parent ? new View(parent) : null;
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
