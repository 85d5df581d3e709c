package dev.belljar.vm.swap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The supertypes that classes gain and lose in a swap.
 *
 * <p>Verified code takes for granted that a variable holds what its type says. So a class can lose
 * a supertype only if all code verifies without that, and no frame, field or array holds one of its
 * objects as such.
 */
final class Hierarchy {
  private final GuestThread thread;

  /** For each class that loses any, subclasses included. */
  private final Map<VmClass, Set<VmClass>> lost = new LinkedHashMap<>();

  /** The classes whose chain of superclasses changes. */
  final List<VmClass> reparented = new ArrayList<>();

  /** The supertypes that some class gains or loses. */
  final Set<VmClass> exchanged = new HashSet<>();

  Hierarchy(GuestThread thread, List<VmClass> subjects) {
    this.thread = thread;
    for (VmClass type : Instances.subtypesOf(thread, subjects)) {
      Set<VmClass> before = supertypes(type, each -> each);
      Set<VmClass> after = supertypes(type, VmClass::upcoming);
      Set<VmClass> gone = new LinkedHashSet<>(before);
      gone.removeAll(after);
      after.removeAll(before);
      if (!gone.isEmpty()) lost.put(type, gone);
      after.addAll(gone);
      exchanged.addAll(after);
      if (upcomingChain(type).stream()
          .anyMatch(each -> each.superclass() != each.upcoming().superclass()))
        reparented.add(type);
    }
  }

  /** The proper supertypes, in one version of the classes. */
  static Set<VmClass> supertypes(VmClass type, Function<VmClass, VmClass> version) {
    Set<VmClass> found = new LinkedHashSet<>();
    for (Deque<VmClass> pending = new ArrayDeque<>(List.of(type)); !pending.isEmpty(); ) {
      VmClass next = version.apply(pending.pop());
      if (next.superclass() instanceof VmClass parent && found.add(parent)) pending.push(parent);
      for (VmClass each : next.interfaces()) if (found.add(each)) pending.push(each);
    }
    return found;
  }

  /** From {@code Object} down to the class, as they are after the swap. */
  static List<VmClass> upcomingChain(VmClass type) {
    List<VmClass> chain = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.upcoming().superclass()) chain.add(each);
    return chain.reversed();
  }

  boolean losesAny() {
    return !lost.isEmpty();
  }

  /** Verifies again each class that stays as it is, and may rely on what is lost. */
  void verifyOthers(Redefinition redefinition) {
    for (VmClass type : losesAny() ? thread.classes.known() : List.<VmClass>of()) {
      if (!Instrumenting.isModifiable(type) || type.isOfImage() || !type.mayRun()) continue;
      VmClass current = type.current();
      String texts = new String(current.file().bytes(), UTF_8);
      if (current != type.upcoming()
          || lost.keySet().stream().noneMatch(each -> texts.contains(each.name()))) continue;
      redefinition.workOn(type.name());
      try (var _ = thread.scope()) {
        Verification.verify(thread, current);
      }
    }
  }

  /** Null unless the frame may use an object as a type that it is about to lose. */
  @Nullable Refusal obstacleIn(VmMethod method, @Ref int[] references) {
    VmClass holder = method.holder();
    if (!losesAny() || (holder.isOfImage() && !exchanged.contains(holder))) return null;
    String text = CodeText.of(method);
    for (var entry : lost.entrySet()) {
      VmClass type = entry.getKey();
      if (!CodeText.names(text, type)
          && Arrays.stream(references).noneMatch(each -> each != 0 && thread.classOf(each) == type))
        continue;
      for (VmClass supertype : entry.getValue())
        if (holder == supertype
            || CodeText.names(text, supertype)
            || (Revisions.isOutgoing(method) && usesInherited(text, type, supertype)))
          return Refusal.restart(
              type, "a thread in " + method + " may still use it as a " + supertype);
    }
    return null;
  }

  private static boolean usesInherited(String text, VmClass type, VmClass supertype) {
    return Stream.concat(
            Arrays.stream(supertype.fields()).map(field -> field.name() + field.descriptor()),
            Arrays.stream(supertype.methods())
                .filter(method -> !method.isConstructor() && !method.isAbstract())
                .map(method -> method.name() + method.descriptor()))
        .anyMatch(member -> text.contains(type.name() + "." + member));
  }

  /** The world must be stopped, and the heap just collected. */
  void checkHolders(Holders holders) {
    if (!losesAny()) return;
    holders.visitHeap(
        (holder, field, target) -> {
          VmClass held = thread.classOf(target);
          for (VmClass supertype : lost.getOrDefault(held.elementType(), Set.of())) {
            String declared =
                field != null
                    ? field.descriptor()
                    : thread.classOf(holder).component().descriptor();
            if (declared.replace("[", "").equals(supertype.descriptor()))
              throw Refusal.restart(
                  held.elementType(),
                  holders.describe(holder, field) + " holds one as a " + supertype);
          }
        });
  }
}
