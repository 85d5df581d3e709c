package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.Linking;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.UpperLayers;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes back what the interpreter and the compiler have worked out about classes that change. The
 * world must be stopped.
 */
final class StaleCode {
  private static final Object SHARED_CODE = new Object();

  private final Set<String> methodNames = new HashSet<>();
  private final Set<String> fieldNames = new HashSet<>();

  /** The fields that even old frames must look up again, since their places have changed. */
  private final Set<String> movedNames = new HashSet<>();

  private boolean changesSupertypes;

  /** Null once the changes go beyond method bodies. */
  private @Nullable Set<VmClass> changed = new HashSet<>();

  /** Compiled code without guards must not be entered again once classes can change. */
  static void discardAll(GuestThread thread) {
    discardOwn(thread);
    Engine engine = thread.engine();
    if (engine.options().singleIsolate()) return;
    // A second isolate must wait here until the first has invalidated everything.
    synchronized (SHARED_CODE) {
      if (engine.isRedefinable()) return;
      engine.makeRedefinable();
      invalidateShared(thread, null);
    }
  }

  static void discardOwn(GuestThread thread) {
    StaleCode all = new StaleCode();
    all.changed = null;
    all.discard(thread);
  }

  /** Shared code that has inlined an edited method is compiled again, once, with a test for it. */
  void note(GuestThread thread, Overlay overlay) {
    if (changed != null) changed.add(overlay.subject());
    synchronized (SHARED_CODE) {
      if (overlay.edited().stream().allMatch(method -> method.isReplacedSomewhere)) return;
      for (VmMethod method : overlay.edited()) method.isReplacedSomewhere = true;
      invalidateShared(thread, Set.of(overlay.subject()));
    }
  }

  private static void invalidateShared(GuestThread thread, @Nullable Set<VmClass> changed) {
    for (VmClass type : thread.engine().image().table().known()) invalidate(type, changed);
    for (VmClass type : thread.classes.known())
      if (type.sharing() == Sharing.BOOTED) invalidate(type, changed);
  }

  private static void invalidate(VmClass type, @Nullable Set<VmClass> changed) {
    for (VmMethod method : type.ownMethods())
      if (method.ownBaseline() instanceof InterpretedCode code)
        code.invalidateCompiledCode(changed);
  }

  /** Call it before the proposal is accepted. */
  void note(Revisions.Proposal proposal, Difference difference) {
    VmClass revision = proposal.revision();
    if (difference.isStructural() || !proposal.addedFields().isEmpty()) changed = null;
    if (changed != null) changed.add(revision.subject());
    methodNames.addAll(difference.methodNames);
    fieldNames.addAll(difference.fieldNames);
    for (VmField field : proposal.addedFields()) fieldNames.add(field.name());
    // Calls on a final class needed no selection.
    if (difference.changesModifiers()) noteMethodsOf(revision.subject());
  }

  /** For the supertypes that classes gain or lose, with all that is inherited from them. */
  void noteSupertypes(Set<VmClass> exchanged, Set<VmField> moved) {
    changesSupertypes = !exchanged.isEmpty();
    for (VmClass type : exchanged) {
      noteMethodsOf(type);
      for (VmField field : type.fields()) fieldNames.add(field.name());
    }
    for (VmField field : moved) movedNames.add(field.name());
  }

  private void noteMethodsOf(VmClass type) {
    for (VmMethod method : type.methods()) methodNames.add(method.name());
  }

  private void discard(InterpretedCode code, Set<String> fields) {
    code.invalidateCompiledCode(changed);
    if (changesSupertypes) code.forgetCasts();
    if (!movedNames.isEmpty()) Linking.undo(code, Set.of(), movedNames);
    if (!methodNames.isEmpty() || !fields.isEmpty()) Linking.undo(code, methodNames, fields);
  }

  void discard(GuestThread thread) {
    thread.isolate().threads().forgetCallTargets();
    if (thread.isolate().debugger() instanceof UpperLayers.Debugger agent) agent.deoptimizeFrames();
    boolean relinks = !methodNames.isEmpty() || !fieldNames.isEmpty();
    for (VmMethod variant : thread.variants.all())
      if (variant.baseline instanceof InterpretedCode code) discard(code, Set.of());
    for (VmClass type : thread.classes.known()) {
      if (!thread.isolate().owns(type)) continue;
      // Frames in old code keep the fields that they have been using.
      Set<String> fields = type == type.subject().current() ? fieldNames : Set.of();
      for (VmMethod method : type.ownMethods())
        if (method.ownBaseline() instanceof InterpretedCode code) discard(code, fields);
      @Nullable Object[] links = type.links();
      for (int index = 0; relinks && index < links.length; index++) {
        if ((links[index] instanceof VmMethod method && methodNames.contains(method.name()))
            || (links[index] instanceof VmField field && fields.contains(field.name())))
          links[index] = null;
      }
    }
  }
}
