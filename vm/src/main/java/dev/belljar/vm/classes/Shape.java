package dev.belljar.vm.classes;

import org.jspecify.annotations.Nullable;

/** How the collector finds the size of a class's objects and the references in them. */
public enum Shape {
  INSTANCE,
  /** A {@code java.lang.Class}, which is followed by the statics of the class it mirrors. */
  MIRROR,
  REFERENCE_ARRAY,
  PRIMITIVE_ARRAY,
  SOFT_REFERENCE,
  WEAK_REFERENCE,
  FINAL_REFERENCE,
  PHANTOM_REFERENCE;

  static Shape of(String className, @Nullable VmClass superclass) {
    if (superclass == null) return INSTANCE;
    if (superclass.shape() != INSTANCE) return superclass.shape();
    return switch (className) {
      case "java/lang/Class" -> MIRROR;
      case "java/lang/ref/SoftReference" -> SOFT_REFERENCE;
      case "java/lang/ref/WeakReference" -> WEAK_REFERENCE;
      case "java/lang/ref/FinalReference" -> FINAL_REFERENCE;
      case "java/lang/ref/PhantomReference" -> PHANTOM_REFERENCE;
      default -> INSTANCE;
    };
  }
}
