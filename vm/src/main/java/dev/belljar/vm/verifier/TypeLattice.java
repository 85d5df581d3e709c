package dev.belljar.vm.verifier;

/**
 * Assignability (JVMS 4.10.1.2) and merging (JVMS 4.10.2.2). Interfaces count as Object: an
 * instance of any class may be assigned to one, since calls check that when they run, and a merge
 * forgets them.
 */
final class TypeLattice {
  private final Types types;
  private final Classes classes;
  private final Budget budget;

  private final boolean inferring;

  static TypeLattice forChecking(MethodContext context) {
    return new TypeLattice(context, false);
  }

  static TypeLattice forInference(MethodContext context) {
    return new TypeLattice(context, true);
  }

  private TypeLattice(MethodContext context, boolean inferring) {
    this.inferring = inferring;
    this.types = context.types;
    this.classes = context.classes;
    this.budget = context.budget;
  }

  boolean isAssignable(Type from, Type to) {
    if (from == to || to == Type.TOP) {
      return true;
    }
    if (!from.isObject() || !to.isObject() || to == Type.NULL) {
      return false;
    }
    if (from == Type.NULL || to == types.object) {
      return true;
    }
    if (to.isArray()) {
      budget.spend(8);
      return from.isArray()
          && from.isArrayOf('A')
          && to.isArrayOf('A')
          && isAssignable(types.componentOf(from), types.componentOf(to));
    }
    return inferring ? isInferredInstance(from, to) : isCheckedInstance(from, to);
  }

  private boolean isCheckedInstance(Type from, Type to) {
    if (classes.isInterface(to)) {
      return !from.isArray() || Types.isArrayInterface(to);
    }
    return from.isClass() && classes.isSubclass(from, to);
  }

  private boolean isInferredInstance(Type from, Type to) {
    if (from.isArray()) {
      // HotSpot takes an array of primitives for a plain Object here, and so for any interface.
      return Types.isArrayInterface(to) || (!from.isArrayOf('A') && classes.isInterface(to));
    }
    return classes.isInterface(to) || (from != types.object && classes.isSubclass(from, to));
  }

  /** The most specific type that covers both. */
  Type merge(Type one, Type other) {
    if (one == other) {
      return one;
    }
    if (!one.isObject() || !other.isObject()) {
      return Type.TOP;
    }
    if (one == Type.NULL || other == Type.NULL) {
      return one == Type.NULL ? other : one;
    }
    if (one == types.object || other == types.object) {
      return types.object;
    }
    if (one.isArray() && other.isArray() && one.isArrayOf('A') && other.isArrayOf('A')) {
      budget.spend(8 + one.name.length());
      return types.arrayOf(merge(types.componentOf(one), types.componentOf(other)));
    }
    if (one.isArray() || other.isArray()) {
      return Types.isArrayInterface(other)
          ? other
          : Types.isArrayInterface(one) ? one : types.object;
    }
    return classes.isInterface(other) || classes.isInterface(one)
        ? types.object
        : classes.commonSuperclass(one, other);
  }
}
