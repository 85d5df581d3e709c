package dev.belljar.vm.classes;

import dev.belljar.vm.classfile.FieldInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One isolate's redefinitions of classes that it shares with others. An overlay is a private
 * {@linkplain Revisions revision} with the same members as its subject. The subject stays as it is,
 * and this isolate's calls of the edited methods are sent to the overlay's.
 *
 * <p>The maps change only while the isolate's world is stopped.
 */
public final class Overlays {
  private final Variants variants;
  private final Map<VmClass, VmClass> bySubject = new HashMap<>();
  private final Map<VmMethod, VmMethod> replacements = new HashMap<>();

  Overlays(Variants variants) {
    this.variants = variants;
  }

  public boolean isEmpty() {
    return bySubject.isEmpty();
  }

  /** The revision whose file describes a class in this isolate, whether it is shared or not. */
  public VmClass current(VmClass type) {
    return bySubject.getOrDefault(type, type.current());
  }

  /** The method whose attributes reflection shows for this one. */
  public VmMethod declarationOf(VmMethod method) {
    VmClass overlay = bySubject.get(method.holder());
    return overlay == null ? method : counterpart(overlay, method);
  }

  /** As {@link #declarationOf(VmMethod)}. Null for a field that the VM has injected. */
  public @Nullable FieldInfo declarationOf(VmField field) {
    VmClass overlay = bySubject.get(field.holder());
    if (overlay == null) return field.info();
    for (FieldInfo info : overlay.file().fields())
      if (info.name().equals(field.name()) && info.descriptor().equals(field.descriptor()))
        return info;
    return null;
  }

  public boolean replaces(VmMethod method) {
    return !replacements.isEmpty() && replacements.containsKey(method);
  }

  /** The method that this isolate's calls of one reach. */
  public VmMethod latest(VmMethod method) {
    return replacements.getOrDefault(method, method.latest());
  }

  /**
   * Puts an overlay in force.
   *
   * @param edited the subject's methods whose code differs from the overlay's
   */
  public void add(VmClass overlay, List<VmMethod> edited) {
    bySubject.put(overlay.subject(), overlay);
    for (VmMethod method : overlay.subject().methods()) {
      VmMethod replacement = counterpart(overlay, method);
      replacement.slot = method.slot;
      if (!edited.contains(method) && !replaces(method)) continue;
      replacements.put(method, replacement);
      variants.replace(method, replacement);
    }
  }

  public static VmMethod counterpart(VmClass overlay, VmMethod method) {
    return Objects.requireNonNull(overlay.declaredMethod(method.name(), method.descriptor()));
  }

  public void forget(Set<VmClass> unloaded) {
    bySubject.keySet().removeIf(unloaded::contains);
    replacements.keySet().removeIf(method -> unloaded.contains(method.holder()));
  }
}
