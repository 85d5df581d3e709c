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

/** Mirrors and what hangs off them: class initialisation, constants and call sites. */
final class Statics {
  private final Parser parser;
  private final Builder builder;
  private final KnownHeap heap;

  Statics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
    this.heap = builder.heap;
  }

  /**
   * Notes that a load gives an object of the known heap, or replaces it if the object never moves.
   */
  Node known(Node load, @Ref int object, int stableDimensions) {
    Node node = heap.isFrozen(object) ? builder.graph.constant(Kind.REFERENCE, object) : load;
    VmClass type = heap.classOf(object);
    // What a constant refers to stays alive with it, and so its class stays loaded.
    return builder.describe(node, new Traits(true, type, true, object, stableDimensions));
  }

  private Node root(int address, boolean immutable) {
    Node load = builder.graph.create(Op.LOAD_ROOT, Kind.REFERENCE);
    load.number = address;
    load.immutable = immutable;

    return builder.place(load);
  }

  Node mirror(VmClass type) {
    int mirror = heap.mirror(type);
    if (mirror != 0) return known(root(Layout.mirrorSlot(type.id()), true), mirror, 0);
    Node slot = root(Layout.mirrorSlot(type.id()), hasMirrorOnEntry(type));
    return describeMirror(
        isRunning(type)
            ? slot
            : builder.add(
                Op.OR_ELSE, Kind.REFERENCE, Support.MIRROR, slot, builder.intConstant(type.id())));
  }

  /** {@code Object.getClass}. */
  Node mirrorOfClassOf(Node object) {
    VmClass exact = builder.traits(object).exactType();
    if (exact != null) return mirror(exact);
    Node classId = parser.types.classId(object);
    Node existing = builder.add(Op.HOST_FUNCTION, Kind.REFERENCE, Support.EXISTING_MIRROR, classId);
    return describeMirror(
        builder.add(Op.OR_ELSE, Kind.REFERENCE, Support.MIRROR, existing, classId));
  }

  private Node describeMirror(Node mirror) {
    return builder.describe(mirror, Traits.exactly(parser.thread.known().mirror));
  }

  void initialize(VmClass type) {
    if (heap.initializedMirror(type) != 0 || isRunning(type)) return;
    Node check = builder.graph.create(Op.OR_ELSE, Kind.REFERENCE, builder.hostConstant(type));
    if (builder.facts().resultOf(check) != null) return;
    Node done =
        builder.add(
            Op.OR_ELSE,
            Kind.REFERENCE,
            Support.INITIALIZE,
            root(Layout.initializedSlot(type.id()), false),
            check.inputs[0]);
    builder.noteResult(check, done);
  }

  Node initializedMirror(VmClass type) {
    initialize(type);
    int mirror = heap.initializedMirror(type);
    // Left unknown while the class is being initialised, because its finals may not be set yet.
    return mirror != 0 ? mirror(type) : root(Layout.mirrorSlot(type.id()), hasMirrorOnEntry(type));
  }

  /**
   * Only then may the load of a mirror move. For an inlined method, what makes the mirror is the
   * initialisation at its call, which may be inside a loop.
   */
  private boolean hasMirrorOnEntry(VmClass type) {
    return heap.mirror(type) != 0 || isStaticOf(parser.plan.root().method(), type);
  }

  // Method handles enter the JDK's hidden classes without initialising them.
  private static boolean isStaticOf(VmMethod method, VmClass type) {
    return method.holder() == type && method.isStatic() && !type.isHidden();
  }

  /**
   * Whether a static method of the class is under way, which shows that this thread may use the
   * class.
   */
  private boolean isRunning(VmClass type) {
    for (Activation each = builder.activation; each != null; each = each.caller) {
      if (isStaticOf(each.method(), type)) return true;
    }
    return false;
  }

  /** A string, method type, method handle or dynamic constant. */
  Node constant(VmClass holder, int index) {
    Kind kind = StackEffect.constantKind(holder.pool(), index);
    Node[] arguments = {builder.hostConstant(holder), builder.intConstant(index)};
    if (kind != Kind.REFERENCE)
      return fromBits(kind, builder.add(Op.VM_CALL, Kind.LONG, Support.CONSTANT, arguments));
    Node value =
        slot(holder, holder.layout().constantOffset(index), Support.OBJECT_CONSTANT, arguments);
    int tag = holder.pool().tag(index);
    return tag == ConstantPool.DYNAMIC
        ? value
        : builder.describe(
            value,
            tag == ConstantPool.STRING
                ? Traits.exactly(parser.thread.known().string)
                : Traits.NON_NULL);
  }

  private Node fromBits(Kind kind, Node bits) {
    Node narrowed = kind.isWide() ? bits : builder.compute(Opcodes.L2I, bits);
    if (kind == Kind.FLOAT) return builder.function(Support.FLOAT_FROM_BITS, narrowed);
    return kind == Kind.DOUBLE ? builder.function(Support.DOUBLE_FROM_BITS, narrowed) : narrowed;
  }

  /** A slot of a mirror that is set once: by the given method, if it is still null. */
  Node slot(VmClass holder, int offset, @Nullable HostMethod fill, Node... arguments) {
    Node mirror = mirror(holder);
    int object = builder.traits(mirror).object();
    int value = object == 0 ? 0 : (int) heap.read(Kind.REFERENCE, object, offset);
    Node load = parser.accesses.loadOf(mirror, offset, Kind.REFERENCE);
    load.immutable = value != 0;
    builder.place(load);
    if (value != 0) return known(load, value, 0);
    if (fill == null) return load;
    Node[] inputs = new Node[1 + arguments.length];
    inputs[0] = load;
    System.arraycopy(arguments, 0, inputs, 1, arguments.length);
    return builder.add(Op.OR_ELSE, Kind.REFERENCE, fill, inputs);
  }
}
