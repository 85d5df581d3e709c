package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a reference.
 *
 * @param type a class that the object, if there is one, is an instance of
 * @param exact whether that is its very class
 * @param object the object itself, as it lies in the {@link KnownHeap} for now, or null
 * @param stableDimensions for an array, how many levels of elements never change once they are set
 */
record Traits(
    boolean nonNull, @Nullable VmClass type, boolean exact, @Ref int object, int stableDimensions) {
  static final Traits UNKNOWN = new Traits(false, null, false, 0, 0);
  static final Traits NON_NULL = new Traits(true, null, false, 0, 0);

  static Traits exactly(VmClass type) {
    return new Traits(true, type, true, 0, 0);
  }

  /** Null, or an instance of the class. */
  static Traits of(VmClass type) {
    return new Traits(false, type, hasNoSubtypes(type), 0, 0);
  }

  /**
   * From a declaration. The verifier lets any object pass for an interface, so those say nothing.
   */
  static Traits declared(@Nullable VmClass type) {
    return type == null || type.elementType().isInterface() ? UNKNOWN : of(type);
  }

  static boolean hasNoSubtypes(VmClass type) {
    return type.elementType().isFinal();
  }

  @Nullable VmClass exactType() {
    return exact ? type : null;
  }

  /** Both hold. */
  Traits and(Traits other) {
    boolean narrower =
        other.type != null
            && !exact
            && (type == null || other.exact || !type.isSubtypeOf(other.type));
    Traits typed = narrower ? other : this;
    return new Traits(
        nonNull || other.nonNull,
        typed.type,
        typed.exact,
        object != 0 ? object : other.object,
        Math.max(stableDimensions, other.stableDimensions));
  }

  /** One of them holds. */
  Traits or(Traits other) {
    VmClass common =
        type == null || other.type == null
            ? null
            : type.isSubtypeOf(other.type)
                ? other.type
                : other.type.isSubtypeOf(type) ? type : null;
    return new Traits(
        nonNull && other.nonNull, common, exact && other.exact && type == other.type, 0, 0);
  }
}
