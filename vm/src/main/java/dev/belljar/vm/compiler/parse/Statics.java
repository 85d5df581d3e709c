package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Builds the nodes for mirrors and what they hold: class initialisation, constants and call sites.
 */
final class Statics {
  private final Parser parser;
  private final GraphBuilder builder;
  private final KnownHeap heap;

  Statics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
    this.heap = builder.heap;
  }

  /**
   * Records that a load gives an object of the known heap. An object that never moves becomes a
   * constant.
   */
  Node known(Node load, @Ref int object, int stableDimensions) {
    Node node = heap.isFrozen(object) ? builder.graph.constant(Kind.REFERENCE, object) : load;
    VmClass type = heap.classOf(object);
    // What a constant refers to stays alive with it, and so its class stays loaded.
    return builder.describe(node, new ReferenceInfo(true, type, true, object, stableDimensions));
  }

  private Node root(int address, boolean isSet, boolean immutable) {
    Node load = builder.graph.create(Op.LOAD_ROOT, Kind.REFERENCE);
    load.number = address;
    load.immutable = immutable;
    // A slot that may still be null is set by the slow path that follows its load.
    return isSet ? builder.placeReloadable(load) : builder.place(load);
  }

  Node mirror(VmClass type) {
    int mirror = heap.mirror(type);
    if (mirror != 0) return known(root(Layout.mirrorSlot(type.id()), true, true), mirror, 0);
    Node slot = root(Layout.mirrorSlot(type.id()), isRunning(type), hasMirrorOnEntry(type));
    return isRunning(type) ? describeMirror(slot) : makeMirrorUnless(slot, parser.types.idOf(type));
  }

  /** {@code Object.getClass}. */
  Node mirrorOfClassOf(Node object) {
    VmClass exact = builder.info(object).exactType();
    if (exact != null) return mirror(exact);
    Node classId = parser.types.classId(object);
    Node slot =
        builder.compute(
            Opcodes.IMUL,
            classId,
            builder.intConstant(Layout.mirrorSlot(1) - Layout.mirrorSlot(0)));
    slot =
        builder.compute(
            Opcodes.I2L,
            builder.compute(Opcodes.IADD, slot, builder.intConstant(Layout.mirrorSlot(0))));
    Node existing =
        builder.graph.create(Op.UNSAFE_LOAD, Kind.REFERENCE, builder.nullConstant(), slot);
    existing.stored = Kind.REFERENCE;
    return makeMirrorUnless(builder.place(existing), classId);
  }

  /** The id of the class that a mirror stands for, or null if only the mirror itself can tell. */
  @Nullable Node mirroredId(Node mirror) {
    if (mirror.op == Op.OR_ELSE && HostMethods.MIRROR.equals(mirror.subject))
      return mirror.inputs[1];
    VmClass type = knownClass(mirror);
    return type == null ? null : parser.types.idOf(type);
  }

  @Nullable VmClass knownClass(Node mirror) {
    int object = builder.info(mirror).object();
    return object == 0 || heap.classOf(object) != parser.thread.known().mirror
        ? null
        : heap.mirrored(object);
  }

  /** Making a mirror changes nothing that the guest could have read before. */
  private Node makeMirrorUnless(Node existing, Node classId) {
    Node mirror = builder.graph.create(Op.OR_ELSE, Kind.REFERENCE, existing, classId);
    mirror.subject = HostMethods.MIRROR;
    mirror.writes = Node.Writes.NOTHING;
    mirror.immutable = true;
    return describeMirror(builder.place(mirror));
  }

  private Node describeMirror(Node mirror) {
    return builder.describe(mirror, ReferenceInfo.exactly(parser.thread.known().mirror));
  }

  void initialize(VmClass type) {
    if (heap.initializedMirror(type) != 0 || isRunning(type)) return;
    Node check = builder.graph.create(Op.OR_ELSE, Kind.REFERENCE, builder.hostConstant(type));
    if (builder.facts().resultOf(check) != null) return;
    Node done =
        builder.add(
            Op.OR_ELSE,
            Kind.REFERENCE,
            HostMethods.INITIALIZE,
            root(Layout.initializedSlot(type.id()), false, false),
            check.inputs[0]);
    builder.noteResult(check, done);
  }

  Node initializedMirror(VmClass type) {
    initialize(type);
    int mirror = heap.initializedMirror(type);
    // The mirror counts as unknown while its class is being initialised, because its finals may
    // not be set yet.
    return mirror != 0
        ? mirror(type)
        : root(Layout.mirrorSlot(type.id()), true, hasMirrorOnEntry(type));
  }

  /**
   * Whether the mirror exists when the compiled code starts, so that its load may be hoisted. The
   * mirror of an inlined method's class is only made at that call, which may be inside a loop.
   */
  private boolean hasMirrorOnEntry(VmClass type) {
    return heap.mirror(type) != 0 || isStaticOf(parser.request.root().method(), type);
  }

  // Method handles enter the JDK's hidden classes without initialising them.
  private static boolean isStaticOf(VmMethod method, VmClass type) {
    return method.holder() == type && method.isStatic() && !type.isHidden();
  }

  /**
   * Whether a static method of the class is under way, which proves that no initialisation check is
   * needed.
   */
  private boolean isRunning(VmClass type) {
    for (Activation each = builder.activation; each != null; each = each.caller) {
      if (isStaticOf(each.method(), type)) return true;
    }
    return false;
  }

  /** Loads a string, a method type, a method handle or a dynamic constant. */
  Node constant(VmClass holder, int index) {
    Kind kind = StackEffect.constantKind(holder.pool(), index);
    Node[] arguments = {builder.hostConstant(holder), builder.intConstant(index)};
    if (kind != Kind.REFERENCE)
      return fromBits(kind, builder.add(Op.VM_CALL, Kind.LONG, HostMethods.CONSTANT, arguments));
    Node value =
        slot(holder, holder.layout().constantOffset(index), HostMethods.OBJECT_CONSTANT, arguments);
    int tag = holder.pool().tag(index);
    return tag == ConstantPool.DYNAMIC
        ? value
        : builder.describe(
            value,
            tag == ConstantPool.STRING
                ? ReferenceInfo.exactly(parser.thread.known().string)
                : ReferenceInfo.NON_NULL);
  }

  private Node fromBits(Kind kind, Node bits) {
    Node narrowed = kind.isWide() ? bits : builder.compute(Opcodes.L2I, bits);
    if (kind == Kind.FLOAT) return builder.function(HostMethods.FLOAT_FROM_BITS, narrowed);
    return kind == Kind.DOUBLE
        ? builder.function(HostMethods.DOUBLE_FROM_BITS, narrowed)
        : narrowed;
  }

  /** Loads a slot of a mirror that is set once. If it is still null, the given method sets it. */
  Node slot(VmClass holder, int offset, @Nullable HostMethod fill, Node... arguments) {
    boolean isString =
        HostMethods.OBJECT_CONSTANT.equals(fill)
            && holder.pool().tag((int) arguments[1].number) == ConstantPool.STRING;
    Node mirror = mirror(holder);
    int object = builder.info(mirror).object();
    int value = object == 0 ? 0 : (int) heap.read(Kind.REFERENCE, object, offset);
    Node load = parser.accesses.loadOf(mirror, offset, Kind.REFERENCE);
    load.immutable = value != 0;
    builder.place(load);
    if (value != 0) return known(load, value, 0);
    if (fill == null) return load;
    Node[] inputs = new Node[1 + arguments.length];
    inputs[0] = load;
    System.arraycopy(arguments, 0, inputs, 1, arguments.length);
    Node filled = builder.graph.create(Op.OR_ELSE, Kind.REFERENCE, inputs);
    filled.subject = fill;
    // Only a string constant is resolved without running guest code.
    if (isString) filled.writes = Node.Writes.NOTHING;
    return builder.place(filled);
  }
}
