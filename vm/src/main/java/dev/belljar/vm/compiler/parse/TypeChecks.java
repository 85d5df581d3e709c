package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.WellKnown;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Null checks and subtype checks. Where the profile has seen only one class, its id is tried first,
 * which costs one compare.
 */
final class TypeChecks {
  private final Parser parser;
  private final Builder builder;

  TypeChecks(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  Node nonNull(Node object) {
    builder.check(object, Condition.NOT_EQUAL, builder.nullConstant(), Support.NULL_POINTER);
    return object;
  }

  /** Of an object that is not null. */
  Node classId(Node object) {
    VmClass exact = builder.traits(object).exactType();
    return exact != null
        ? builder.intConstant(exact.id())
        : parser.accesses.header(object, Layout.CLASS_ID);
  }

  /**
   * Goes on where an object that is not null has exactly this class, and returns the place where it
   * has not.
   */
  Builder.@Nullable Cursor branchOnExactClass(Node object, VmClass type) {
    VmClass bound = builder.traits(object).type();
    if (bound != null && !type.isSubtypeOf(bound)) return builder.suspend();
    Builder.Cursor otherwise = builder.branch(classId(object), Condition.EQUAL, idOf(type));
    builder.refine(object, Traits.exactly(type));
    return otherwise;
  }

  private Node idOf(VmClass type) {
    Node id = builder.intConstant(type.id());
    id.type = type;
    return id;
  }

  /**
   * Takes the exit unless the object has exactly this class. Null needs no test of its own: its
   * class id reads as zero.
   */
  void guessExactClass(Node object, VmClass type, Runnable exit) {
    Traits traits = builder.traits(object);
    if (object.isZero()
        || traits.exact()
        || (traits.type() != null && !type.isSubtypeOf(traits.type()))) return;
    Builder.Cursor otherwise = branchOnExactClass(object, type);
    Builder.Cursor right = builder.suspend();
    builder.resume(otherwise);
    exit.run();
    builder.resume(right);
  }

  /** Likewise for being an instance of the class. */
  Builder.@Nullable Cursor branchOnClass(Node object, VmClass type, @Nullable VmClass likely) {
    Boolean known = isKnownInstance(object, type);
    if (known != null) return known ? null : builder.suspend();
    if (Traits.hasNoSubtypes(type)) return branchOnExactClass(object, type);
    Join is = new Join(builder);
    Join isNot = new Join(builder);
    if (likely != null) {
      Builder.Cursor otherwise = branchOnExactClass(object, likely);
      (likely.isSubtypeOf(type) ? is : isNot).arrive();
      builder.resume(otherwise);
    }
    Builder.Cursor otherwise =
        builder.branch(isSubtype(object, type), Condition.NOT_EQUAL, builder.intConstant(0));
    is.arrive();
    builder.resume(otherwise);
    isNot.arrive();
    isNot.open();
    otherwise = builder.suspend();
    is.open();
    builder.refine(object, Traits.of(type));
    return otherwise;
  }

  /** Likewise for {@code instanceof}, where the object may be null. */
  Builder.@Nullable Cursor branchOnInstance(Node object, VmClass type, @Nullable VmClass likely) {
    Builder.Cursor isNull = builder.branch(object, Condition.NOT_EQUAL, builder.nullConstant());
    Builder.Cursor otherClass = branchOnClass(object, type, likely);
    Builder.Cursor is = builder.suspend();
    Join isNot = new Join(builder);
    builder.resume(isNull);
    isNot.arrive();
    builder.resume(otherClass);
    isNot.arrive();
    isNot.open();
    Builder.Cursor otherwise = builder.suspend();
    builder.resume(is);
    return otherwise;
  }

  /** One at the cursor, and zero at the other place. */
  Node toBoolean(Builder.@Nullable Cursor otherwise) {
    Join join = new Join(builder);
    join.arrive(builder.intConstant(1));
    builder.resume(otherwise);
    join.arrive(builder.intConstant(0));
    return join.openWith(Kind.INT);
  }

  @Nullable Boolean isKnownInstance(Node object, VmClass type) {
    Traits traits = builder.traits(object);
    VmClass bound = traits.type();
    if (type == parser.thread.known().object || (bound != null && bound.isSubtypeOf(type)))
      return true;
    return traits.exact() ? Boolean.FALSE : null;
  }

  private Node isSubtype(Node object, VmClass type) {
    HostMethod test =
        type.isInterface()
            ? Support.IMPLEMENTS_INTERFACE
            : type.isArray() ? Support.IS_SUBTYPE : Support.EXTENDS_CLASS;
    return builder.function(test, classId(object), builder.hostConstant(type));
  }

  void checkCast(Node object, VmClass type, @Nullable VmClass likely) {
    require(object, type, likely, Support.CLASS_CAST, builder.hostConstant(type));
  }

  void checkImplements(Node object, VmClass type) {
    require(object, type, null, Support.NOT_IMPLEMENTED, builder.hostConstant(type));
  }

  /**
   * Throws what the fault makes of the object's class id, unless the object is null or an instance.
   */
  private void require(
      Node object, VmClass type, @Nullable VmClass likely, HostMethod fault, Node... more) {
    if (object.isZero() || Objects.equals(isKnownInstance(object, type), true)) return;
    Join passed = new Join(builder);
    Builder.Cursor isNull = builder.branch(object, Condition.NOT_EQUAL, builder.nullConstant());
    Node classId = classId(object);
    Node[] arguments = more.length == 0 ? new Node[] {classId} : new Node[] {classId, more[0]};
    if (Traits.hasNoSubtypes(type)) {
      builder.check(classId, Condition.EQUAL, idOf(type), fault, arguments);
    } else {
      if (likely != null && likely.isSubtypeOf(type)) {
        Builder.Cursor otherwise = branchOnExactClass(object, likely);
        passed.arrive();
        builder.resume(otherwise);
      }
      builder.check(
          isSubtype(object, type), Condition.NOT_EQUAL, builder.intConstant(0), fault, arguments);
    }
    passed.arrive();
    builder.resume(isNull);
    passed.arrive();
    passed.open();
    builder.refine(object, Traits.of(type));
  }

  /** JVMS 6.5, aastore. */
  void checkStore(Node array, Node value, @Nullable VmClass likelyArray) {
    if (value.isZero() || (value.op == Op.LOAD_ELEMENT && value.inputs[0] == array)) return;
    VmClass expected = builder.traits(array).exact() ? builder.traits(array).type() : likelyArray;
    Join passed = new Join(builder);
    if (expected != null && expected.isArray()) {
      Builder.Cursor otherwise = branchOnExactClass(array, expected);
      VmClass component = expected.component();
      require(value, component, component.isAbstract() ? null : component, Support.ARRAY_STORE);
      passed.arrive();
      builder.resume(otherwise);
    }
    if (builder.isReachable()) {
      Node allowed = builder.function(Support.CAN_STORE, array, value);
      builder.check(
          allowed,
          Condition.NOT_EQUAL,
          builder.intConstant(0),
          Support.ARRAY_STORE,
          parser.accesses.header(value, Layout.CLASS_ID));
    }
    passed.arrive();
    passed.open();
  }

  /** JVMS 6.5, bastore. */
  Node narrowForArray(Node array, Node value) {
    WellKnown known = parser.thread.known();
    if ((value.isConstant() && (value.number & ~1) == 0)
        || builder.traits(array).type() == known.byteArray) return value;
    return builder.function(
        Support.NARROW_FOR_ARRAY,
        value,
        classId(array),
        builder.intConstant(known.booleanArray.id()));
  }
}
