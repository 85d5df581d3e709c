package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler knows of a reference.
 *
 * @param type a class that the object, if there is one, is an instance of
 * @param exact whether the object's class is that very class
 * @param object the object itself, where it now lies in the {@link KnownHeap}, or null if unknown
 * @param stableDimensions for an array, how many levels of elements never change once they are set
 */
record ReferenceInfo(
    boolean nonNull, @Nullable VmClass type, boolean exact, @Ref int object, int stableDimensions) {
  static final ReferenceInfo UNKNOWN = new ReferenceInfo(false, null, false, 0, 0);
  static final ReferenceInfo NON_NULL = new ReferenceInfo(true, null, false, 0, 0);

  static ReferenceInfo exactly(VmClass type) {
    return new ReferenceInfo(true, type, true, 0, 0);
  }

  /** A reference that is null, or an instance of the class. */
  static ReferenceInfo of(VmClass type) {
    return new ReferenceInfo(false, type, hasNoSubtypes(type), 0, 0);
  }

  /**
   * What a declared type proves. The verifier lets any object pass for an interface, so that proves
   * nothing.
   */
  static ReferenceInfo declared(@Nullable VmClass type) {
    return type == null || type.elementType().isInterface() ? UNKNOWN : of(type);
  }

  static boolean hasNoSubtypes(VmClass type) {
    return type.elementType().isFinal();
  }

  @Nullable VmClass exactType() {
    return exact ? type : null;
  }

  /** What is known if both hold. */
  ReferenceInfo and(ReferenceInfo other) {
    boolean narrower =
        other.type != null
            && !exact
            && (type == null || other.exact || !type.isSubtypeOf(other.type));
    ReferenceInfo typed = narrower ? other : this;
    return new ReferenceInfo(
        nonNull || other.nonNull,
        typed.type,
        typed.exact,
        object != 0 ? object : other.object,
        Math.max(stableDimensions, other.stableDimensions));
  }

  /** What is known if either holds. */
  ReferenceInfo or(ReferenceInfo other) {
    VmClass common =
        type == null || other.type == null
            ? null
            : type.isSubtypeOf(other.type)
                ? other.type
                : other.type.isSubtypeOf(type) ? type : null;
    return new ReferenceInfo(
        nonNull && other.nonNull, common, exact && other.exact && type == other.type, 0, 0);
  }
}
