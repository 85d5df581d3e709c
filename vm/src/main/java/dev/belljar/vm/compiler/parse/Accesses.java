package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Allocation;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Builds the nodes for fields, array elements and allocation. The caller checks instances for null.
 */
final class Accesses {
  private static final String STABLE = "Ljdk/internal/vm/annotation/Stable;";

  private final Parser parser;
  private final GraphBuilder builder;

  Accesses(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  /** Makes a load, which is in no block yet. */
  Node loadOf(Node object, int offset, Kind kind) {
    return builder.graph.access(Op.LOAD, offset, kind, object);
  }

  /** Loads a word of the object's header. */
  Node header(Node object, int offset) {
    Node load = loadOf(object, offset, Kind.INT);
    load.immutable = true;
    load.isHeaderLoad = true;
    return builder.placeLoad(load);
  }

  Node get(Node object, VmField field) {
    if (object.op == Op.BOX && field.holder() == object.subject) return object.inputs[0];
    Node load = loadOf(object, field.offset(), field.kind());
    if (field.isVolatile()) {
      builder.place(load);
      builder.add(Op.HOST_CALL, Kind.VOID, HostMethods.LOAD_FENCE);
      return describe(load, field);
    }
    load.type = field.holder();
    // A literal makes the mirror known even while the initialiser has yet to set the finals.
    int known =
        field.isStatic() && builder.heap.initializedMirror(field.source()) == 0
            ? 0
            : builder.info(object).object();
    boolean stable = known != 0 && isStable(field);
    if (known != 0 && (stable || ConstantFields.neverChanges(field))) {
      long value = builder.heap.read(field.kind(), known, field.offset());
      // A final field of a mirror may still be zero, because the VM fills in a mirror in steps.
      if (value != 0
          || (field.isFinal()
              && (field.isStatic() || field.holder() != parser.thread.known().mirror)))
        return folded(load, value, stable ? field.descriptor().lastIndexOf('[') + 1 : 0);
    }
    load.immutable = !field.isStatic() && ConstantFields.neverChanges(field);
    VmClass proved = builder.infoEverywhere(object).type();
    load.safeAnywhere = field.isStatic() || (proved != null && proved.isSubtypeOf(field.holder()));
    Node result = builder.placeLoad(load);
    return result == load ? describe(load, field) : result;
  }

  private static boolean isStable(VmField field) {
    FieldInfo info = field.info();
    return info != null
        && !ConstantFields.isRewritten(field)
        && field.holder().origin().isPrivileged()
        && info.attributes().hasAnnotation(STABLE);
  }

  private Node folded(Node load, long value, int stableDimensions) {
    if (load.kind != Kind.REFERENCE || value == 0) return builder.graph.constant(load.kind, value);
    load.immutable = true;
    return parser.statics.known(
        builder.heap.isFrozen((int) value) ? load : builder.placeReloadable(load),
        (int) value,
        stableDimensions);
  }

  private Node describe(Node load, VmField field) {
    return load.kind == Kind.REFERENCE
        ? builder.describe(load, parser.declared(field.holder(), field.descriptor()))
        : load;
  }

  void put(Node object, VmField field, Node value) {
    Node narrowed =
        field.kind() == Kind.BOOLEAN
            ? builder.compute(Opcodes.IAND, value, builder.intConstant(1))
            : value;
    Node store = builder.graph.access(Op.STORE, field.offset(), field.kind(), object, narrowed);
    store.type = field.holder();
    Node load = loadOf(object, field.offset(), field.kind());
    load.type = field.holder();
    load.immutable = !field.isStatic() && ConstantFields.neverChanges(field);
    if (field.isVolatile()) builder.add(Op.HOST_CALL, Kind.VOID, HostMethods.STORE_FENCE);
    builder.placeStore(store, load, narrowed);
    if (field.isVolatile()) builder.add(Op.HOST_CALL, Kind.VOID, HostMethods.FULL_FENCE);
  }

  Node length(Node array) {
    Node known = knownLength(array);
    return known != null ? known : header(array, Layout.ARRAY_LENGTH);
  }

  /** The length of an array, if that takes no load. */
  @Nullable Node knownLength(Node array) {
    int known = builder.info(array).object();
    if (known != 0)
      return builder.intConstant((int) builder.heap.read(Kind.INT, known, Layout.ARRAY_LENGTH));
    return array.op == Op.NEW_ARRAY ? array.inputs[0] : null;
  }

  /** Checks an index. That also checks for null, which reads as an empty array. */
  void checkIndex(Node array, Node index) {
    builder.check(index, Condition.BELOW, length(array), HostMethods.BAD_ELEMENT, index, array);
    if (!builder.info(array).nonNull()) builder.refine(array, ReferenceInfo.NON_NULL);
  }

  Node getElement(Node array, Node index, Kind kind) {
    checkIndex(array, index);
    Node load = elementOf(array, index, kind);
    ReferenceInfo info = builder.info(array);
    if (info.stableDimensions() > 0
        && index.isConstant()
        && Condition.BELOW.holds((int) index.number, (int) length(array).number)) {
      long value =
          builder.heap.read(
              kind, info.object(), Layout.ARRAY_ELEMENTS + (index.number << kind.shift()));
      if (value != 0) return folded(load, value, info.stableDimensions() - 1);
    }
    Node result = builder.placeLoad(load);
    VmClass type = info.type();
    return result == load && kind == Kind.REFERENCE && type != null && type.isArray()
        ? builder.describe(load, ReferenceInfo.declared(type.component()))
        : result;
  }

  /** The caller has checked the index and, for a reference, its class. */
  void putElement(Node array, Node index, Kind kind, Node value) {
    Node store = builder.graph.create(Op.STORE_ELEMENT, Kind.VOID, array, index, value);
    store.stored = kind;
    builder.placeStore(store, elementOf(array, index, kind), value);
  }

  /** Reads a byte array as one of wider elements, with no check. Such a load is never reused. */
  Node getWideElement(Node bytes, Node index, Kind kind) {
    Node load = elementOf(bytes, index, kind);
    load.isOverBytes = true;
    return builder.place(load);
  }

  void putWideElement(Node bytes, Node index, Kind kind, Node value) {
    Node store = builder.graph.create(Op.STORE_ELEMENT, Kind.VOID, bytes, index, value);
    store.stored = kind;
    store.isOverBytes = true;
    builder.place(store);
  }

  private Node elementOf(Node array, Node index, Kind kind) {
    Node load = builder.graph.create(Op.LOAD_ELEMENT, kind.onStack(), array, index);
    load.stored = kind;
    return load;
  }

  /** Copies a short array of a known class and length, or returns null. */
  @Nullable Node cloneShort(Node array) {
    VmClass type = builder.info(array).exactType();
    Node length = knownLength(array);
    if (type == null || !type.isArray() || length == null || !Node.isSmallLength(length))
      return null;
    if (parser.isMetered()) FuelCounting.spendOnElements(builder, length);
    Node copy = newArray(type, length);
    Kind kind = type.component().kind() == Kind.BOOLEAN ? Kind.BYTE : type.component().kind();
    for (int i = 0; i < length.number; i++) {
      Node index = builder.intConstant(i);
      putElement(copy, index, kind, getElement(array, index, kind));
    }
    return copy;
  }

  Node newInstance(VmClass type) {
    if (parser.swapGuards.mayGrow(type)) return parser.swapGuards.newInstance(type);
    Node object =
        Allocation.isPlain(type)
            ? builder.add(Op.NEW, Kind.REFERENCE, type)
            : builder.add(
                Op.VM_CALL, Kind.REFERENCE, HostMethods.INSTANCE, builder.hostConstant(type));
    return builder.describe(object, ReferenceInfo.exactly(type));
  }

  Node newArray(VmClass type, Node... lengths) {
    Node array;
    if (lengths.length == 1) {
      array = builder.add(Op.NEW_ARRAY, Kind.REFERENCE, type, lengths);
    } else if (lengths.length == 2) {
      Node constant = builder.hostConstant(type);
      Node small =
          builder.add(
              Op.HOST_CALL,
              Kind.REFERENCE,
              HostMethods.TRY_MATRIX,
              lengths[0],
              lengths[1],
              constant);
      small.touchesCount = true;
      array =
          builder.add(
              Op.OR_ELSE,
              Kind.REFERENCE,
              HostMethods.MATRIX,
              small,
              lengths[0],
              lengths[1],
              constant);
    } else {
      Node count = builder.intConstant(lengths.length);
      Node all = newArray(parser.thread.engine().image().arrayOf(Kind.INT), count);
      for (int i = 0; i < lengths.length; i++)
        putElement(all, builder.intConstant(i), Kind.INT, lengths[i]);
      array =
          builder.add(
              Op.VM_CALL,
              Kind.REFERENCE,
              HostMethods.MULTI_ARRAY,
              all,
              count,
              builder.hostConstant(type));
    }
    return builder.describe(array, ReferenceInfo.exactly(type));
  }
}
