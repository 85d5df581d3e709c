package dev.belljar.vm.registry;

import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a class is made from. Two definitions that are equal give classes that behave alike,
 * except for what their links resolve to.
 *
 * @param name the name in the file, or the one that the definer of a hidden class gives it
 * @param imageModule set only for a trusted class that the VM has spun
 * @param nestHost the nest that a hidden class joins
 * @param site for a class that the VM has spun, the offset of its call site in the caller's mirror
 */
public record Definition(
    ClassBytes bytes,
    String name,
    boolean hidden,
    int loaderId,
    @Nullable String imageModule,
    boolean inNamedModule,
    VmClass superclass,
    List<VmClass> interfaces,
    @Nullable VmClass nestHost,
    int site) {

  /** A cached class must not refer to a private one. */
  boolean mayBeShared() {
    for (VmClass each : interfaces) if (each.sharing() == Sharing.PRIVATE) return false;
    return superclass.sharing() != Sharing.PRIVATE
        && (nestHost == null || nestHost.sharing() != Sharing.PRIVATE);
  }
}
