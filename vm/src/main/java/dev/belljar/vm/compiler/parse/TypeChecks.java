package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.registry.WellKnown;
import dev.belljar.vm.runtime.Allocation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds null checks and subtype checks. Where the profile has only one class, that is tested
 * first, which costs one compare.
 */
final class TypeChecks {
  private final Parser parser;
  private final GraphBuilder builder;

  TypeChecks(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  Node nonNull(Node object) {
    builder.check(object, Condition.NOT_EQUAL, builder.nullConstant(), HostMethods.NULL_POINTER);
    return object;
  }

  /** The class id of an object. That of null reads as zero. */
  Node classId(Node object) {
    VmClass exact = builder.info(object).exactType();
    return exact != null
        ? builder.intConstant(exact.id())
        : parser.accesses.header(object, Layout.CLASS_ID);
  }

  /**
   * Moves the cursor to where the object has exactly this class, and returns the cursor for where
   * it has not.
   */
  private GraphBuilder.@Nullable Cursor branchOnExactClass(Node object, VmClass type) {
    return branchOnId(object, type, idOf(type));
  }

  /** As {@link #branchOnExactClass}, for a class that the running isolate may not have. */
  GraphBuilder.@Nullable Cursor branchOnProfiledClass(Node object, VmClass type) {
    boolean isKnown = builder.info(object).exact();
    return branchOnId(
        object, type, isKnown ? idOf(type) : parser.links.idIfPresent(type, idOf(type)));
  }

  private GraphBuilder.@Nullable Cursor branchOnId(Node object, VmClass type, Node id) {
    VmClass bound = builder.info(object).type();
    if (bound != null && !type.isSubtypeOf(bound)) return builder.suspend();
    GraphBuilder.Cursor otherwise = builder.branch(classId(object), Condition.EQUAL, id);
    builder.refine(object, ReferenceInfo.exactly(type));
    return otherwise;
  }

  /**
   * A branch on two references. It compares two mirrors by their class ids, so that {@code
   * getClass()} needs no mirror there, and proves what an exact type check does.
   */
  GraphBuilder.@Nullable Cursor branchOnIdentity(Node left, Condition condition, Node right) {
    Node leftId = parser.statics.mirroredId(left);
    Node rightId = leftId == null ? null : parser.statics.mirroredId(right);
    if (leftId == null || rightId == null) return builder.branch(left, condition, right);
    Node id = leftId.isConstant() ? rightId : leftId;
    Node other = leftId.isConstant() ? leftId : rightId;
    GraphBuilder.Cursor differs =
        id.isHeaderLoad
                && other.isConstant()
                && other.type != null
                && Allocation.isPlain(other.type)
            ? branchOnExactClass(id.inputs[0], other.type)
            : builder.branch(id, Condition.EQUAL, other);
    if (condition == Condition.EQUAL) return differs;
    GraphBuilder.Cursor same = builder.suspend();
    builder.resume(differs);
    return same;
  }

  Node idOf(VmClass type) {
    Node id = builder.intConstant(type.id());
    id.type = type;
    return id;
  }

  /**
   * Deoptimises unless the object has exactly this class. Null needs no test of its own, because
   * its class id reads as zero.
   */
  void speculateOnExactClass(Node object, VmClass type, Runnable deopt) {
    ReferenceInfo info = builder.info(object);
    if (object.isZero() || info.exact() || (info.type() != null && !type.isSubtypeOf(info.type())))
      return;
    GraphBuilder.Cursor otherwise = branchOnProfiledClass(object, type);
    GraphBuilder.Cursor right = builder.suspend();
    builder.resume(otherwise);
    deopt.run();
    builder.resume(right);
  }

  /** As {@link #branchOnExactClass}, for a subtype test of an object that is not null. */
  GraphBuilder.@Nullable Cursor branchOnClass(Node object, VmClass type, @Nullable VmClass likely) {
    Boolean known = isKnownInstance(object, type);
    if (known != null) return known ? null : builder.suspend();
    if (ReferenceInfo.hasNoSubtypes(type)) return branchOnExactClass(object, type);
    Merge is = new Merge(builder);
    Merge isNot = new Merge(builder);
    if (likely != null) {
      GraphBuilder.Cursor otherwise = branchOnProfiledClass(object, likely);
      (likely.isSubtypeOf(type) ? is : isNot).arrive();
      builder.resume(otherwise);
    }
    GraphBuilder.Cursor otherwise =
        builder.branch(isSubtype(object, type), Condition.NOT_EQUAL, builder.intConstant(0));
    is.arrive();
    builder.resume(otherwise);
    isNot.arrive();
    isNot.open();
    otherwise = builder.suspend();
    is.open();
    builder.refine(object, ReferenceInfo.of(type));
    return otherwise;
  }

  /** As {@link #branchOnClass}, for an object that may be null. */
  GraphBuilder.@Nullable Cursor branchOnInstance(
      Node object, VmClass type, @Nullable VmClass likely) {
    GraphBuilder.Cursor isNull =
        builder.branch(object, Condition.NOT_EQUAL, builder.nullConstant());
    GraphBuilder.Cursor otherClass = branchOnClass(object, type, likely);
    GraphBuilder.Cursor is = builder.suspend();
    Merge isNot = new Merge(builder);
    builder.resume(isNull);
    isNot.arrive();
    builder.resume(otherClass);
    isNot.arrive();
    isNot.open();
    GraphBuilder.Cursor otherwise = builder.suspend();
    builder.resume(is);
    return otherwise;
  }

  /**
   * Merges the two sides of a branch into a value: one from the cursor, and zero from the other
   * side.
   */
  Node toBoolean(GraphBuilder.@Nullable Cursor otherwise) {
    Merge merge = new Merge(builder);
    merge.arrive(builder.intConstant(1));
    builder.resume(otherwise);
    merge.arrive(builder.intConstant(0));
    return merge.openWith(Kind.INT);
  }

  @Nullable Boolean isKnownInstance(Node object, VmClass type) {
    ReferenceInfo info = builder.info(object);
    VmClass bound = info.type();
    if (type == parser.thread.known().object || (bound != null && bound.isSubtypeOf(type)))
      return true;
    return info.exact() ? Boolean.FALSE : null;
  }

  private Node isSubtype(Node object, VmClass type) {
    return builder.function(
        HostMethods.IS_SUBTYPE, classId(object), builder.intConstant(type.id()));
  }

  void checkCast(Node object, VmClass type, @Nullable VmClass likely) {
    require(object, type, likely, HostMethods.CLASS_CAST, builder.hostConstant(type));
  }

  void checkImplements(Node object, VmClass type) {
    require(object, type, null, HostMethods.NOT_IMPLEMENTED, builder.hostConstant(type));
  }

  /**
   * Throws unless the object is null or an instance. The {@code fault} method is passed the class
   * id.
   */
  private void require(
      Node object, VmClass type, @Nullable VmClass likely, HostMethod fault, Node... more) {
    if (object.isZero() || Objects.equals(isKnownInstance(object, type), true)) return;
    Merge passed = new Merge(builder);
    GraphBuilder.Cursor isNull =
        builder.branch(object, Condition.NOT_EQUAL, builder.nullConstant());
    Node classId = classId(object);
    Node[] arguments = more.length == 0 ? new Node[] {classId} : new Node[] {classId, more[0]};
    if (ReferenceInfo.hasNoSubtypes(type)) {
      builder.check(classId, Condition.EQUAL, idOf(type), fault, arguments);
    } else {
      if (likely != null && likely.isSubtypeOf(type)) {
        GraphBuilder.Cursor otherwise = branchOnProfiledClass(object, likely);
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
    builder.refine(object, ReferenceInfo.of(type));
  }

  /** JVMS 6.5, aastore. */
  void checkStore(Node array, Node value, @Nullable VmClass likelyArray) {
    if (value.isZero() || (value.op == Op.LOAD_ELEMENT && value.inputs[0] == array)) return;
    VmClass expected = builder.info(array).exact() ? builder.info(array).type() : likelyArray;
    Merge passed = new Merge(builder);
    if (expected != null && expected.isArray()) {
      GraphBuilder.Cursor otherwise = branchOnProfiledClass(array, expected);
      VmClass component = expected.component();
      require(value, component, component.isAbstract() ? null : component, HostMethods.ARRAY_STORE);
      passed.arrive();
      builder.resume(otherwise);
    }
    GraphBuilder.Cursor notNull = builder.branch(value, Condition.EQUAL, builder.nullConstant());
    passed.arrive();
    builder.resume(notNull);
    Node classId = classId(value);
    builder.check(
        builder.function(HostMethods.FITS_ARRAY, classId, classId(array)),
        Condition.NOT_EQUAL,
        builder.intConstant(0),
        HostMethods.ARRAY_STORE,
        classId);
    passed.arrive();
    passed.open();
  }

  /** JVMS 6.5, bastore. */
  Node narrowForArray(Node array, Node value) {
    WellKnown known = parser.thread.known();
    if ((value.isConstant() && (value.number & ~1) == 0)
        || builder.info(array).type() == known.byteArray) return value;
    return builder.function(
        HostMethods.NARROW_FOR_ARRAY,
        value,
        classId(array),
        builder.intConstant(known.booleanArray.id()));
  }
}
