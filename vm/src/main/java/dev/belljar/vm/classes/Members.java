package dev.belljar.vm.classes;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks members up through a class's supertypes. Access checks and errors are the linker's. */
public final class Members {
  private Members() {}

  /** JVMS 5.4.3.2: the class, its superinterfaces, then its superclass. */
  public static @Nullable VmField findField(VmClass owner, String name, String descriptor) {
    for (VmClass type = owner; type != null; type = type.superclass()) {
      VmField field = type.declaredField(name, descriptor);
      if (field != null) return field;
      VmClass superclass = type.superclass();
      for (VmClass each : type.allInterfaces()) {
        field = each.declaredField(name, descriptor);
        if (field != null
            && (superclass == null
                || !superclass.implementsInterface(each)
                || namesDirectly(type, each))) return field;
      }
    }
    return null;
  }

  private static boolean namesDirectly(VmClass type, VmClass wanted) {
    for (VmClass each : type.interfaces()) if (each.isSubtypeOf(wanted)) return true;
    return false;
  }

  /** JVMS 5.4.3.3, steps 2 and 3, or JVMS 5.4.3.4, steps 2 to 5. */
  public static @Nullable VmMethod findMethod(VmClass owner, String name, String descriptor) {
    for (VmClass type = owner; type != null; type = type.superclass()) {
      VmMethod method = type.declaredMethod(name, descriptor);
      if (method == null) continue;
      // Of Object's methods, an interface has only the public instance methods.
      if (type == owner || !owner.isInterface() || (method.isPublic() && !method.isStatic()))
        return method;
    }
    List<VmMethod> candidates = maximallySpecific(owner, name, descriptor);
    for (VmMethod candidate : candidates) if (!candidate.isAbstract()) return candidate;
    return candidates.isEmpty() ? null : candidates.getFirst();
  }

  /** JVMS 5.4.3.3: the superinterface methods that no subinterface among them redeclares. */
  public static List<VmMethod> maximallySpecific(VmClass owner, String name, String descriptor) {
    List<VmMethod> found = new ArrayList<>();
    for (VmClass each : owner.allInterfaces()) {
      VmMethod method = each.declaredMethod(name, descriptor);
      if (method != null && !method.isPrivate() && !method.isStatic()) found.add(method);
    }
    List<VmMethod> specific = new ArrayList<>();
    for (VmMethod method : found) {
      boolean redeclared = false;
      for (VmMethod other : found)
        redeclared |= other.holder().implementsInterface(method.holder());
      if (!redeclared) specific.add(method);
    }
    return specific;
  }
}
