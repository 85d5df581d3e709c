package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.binding.NativeCode;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsic;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsics;
import dev.belljar.vm.compiler.ir.Callee;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.Boxing;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.Forwarders;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Allocation;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Intrinsics that become nodes in place of a call: leaf natives, and JDK methods that fold. */
final class GraphIntrinsics {
  /** The classes whose pure natives only call the host's method of the same name. */
  private static final Set<String> SAME_ON_THE_HOST =
      Set.of(
          "java/lang/Math",
          "java/lang/StrictMath",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Float",
          "java/lang/Double");

  private final Parser parser;
  private final GraphBuilder builder;

  GraphIntrinsics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  /** Returns null if the method needs an ordinary call. */
  @Nullable Node tryCall(VmMethod method, Node[] arguments) {
    if (!method.holder().isOfImage()) return null;
    // Metered code must run all the bytecode that the interpreter would pay for.
    if (parser.isMetered() && !(method.baseline instanceof NativeCode) && !Prices.isFree(method))
      return null;
    Node result =
        switch (method.holder().name()) {
          case "java/lang/Object" ->
              method.name().equals("getClass")
                  ? parser.statics.mirrorOfClassOf(arguments[0])
                  : method.name().equals("clone") ? parser.accesses.cloneShort(arguments[0]) : null;
          case "java/lang/Class" -> method.isStatic() ? null : ofClass(method, arguments);
          case "java/lang/ref/Reference" ->
              method.name().equals("reachabilityFence")
                  ? builder.add(Op.HOST_CALL, Kind.VOID, HostMethods.KEEP_ALIVE, arguments)
                  : method.name().equals("refersTo0") ? refersTo(arguments) : null;
          case "jdk/internal/reflect/Reflection" ->
              method.name().equals("getCallerClass") ? callerClass() : null;
          case "java/lang/reflect/Array" ->
              method.name().equals("newArray") ? newArray(arguments) : null;
          case "jdk/internal/misc/Unsafe" ->
              method.name().equals("allocateInstance")
                  ? allocateInstance(arguments[1])
                  : unsafeAccess(method, arguments);
          case "jdk/internal/util/Preconditions" -> checkIndex(method, arguments);
          case "java/lang/invoke/MethodHandleImpl" ->
              method.name().equals("isCompileConstant")
                  ? builder.intConstant(builder.info(arguments[0]).object() != 0 ? 1 : 0)
                  : method.name().equals("profileBoolean")
                      ? parser.handles.profileBoolean(arguments[0], arguments[1])
                      : null;
          case "java/lang/Integer", "java/lang/Long" -> box(method, arguments);
          case "java/lang/StringUTF16" -> utf16Access(method, arguments);
          default -> null;
        };
    return result == null && method.baseline instanceof NativeCode code && code.isLeaf()
        ? leaf(method, code, arguments)
        : result;
  }

  /**
   * Every {@code ThreadLocal.get} asks this. It is no plain load, whose value would keep the
   * referent alive.
   */
  private Node refersTo(Node[] arguments) {
    Node offset = builder.intConstant(parser.thread.known().referent);
    return builder.add(
        Op.HOST_FUNCTION, Kind.INT, HostMethods.REFERS_TO, arguments[0], offset, arguments[1]);
  }

  /** Makes one node of {@code valueOf}, which can be dropped if the value is only unboxed again. */
  private @Nullable Node box(VmMethod method, Node[] arguments) {
    if (!method.name().equals("valueOf")
        || arguments[0].kind == Kind.REFERENCE
        || parser.swapGuards.jdkMayChange()) return null;
    VmClass type = method.holder();
    VmClass holder = Boxing.cacheHolder(parser.thread, type);
    if (builder.heap.initializedMirror(holder) == 0) return null;
    Node cache = parser.accesses.get(parser.statics.mirror(holder), holder.field("cache"));
    return builder.describe(
        builder.add(Op.BOX, Kind.REFERENCE, type, arguments[0], cache),
        ReferenceInfo.exactly(type));
  }

  /**
   * {@code StringUTF16.getChar} and {@code putChar}. The JDK checks the index before it calls them.
   */
  private @Nullable Node utf16Access(VmMethod method, Node[] arguments) {
    if (method.is("getChar", "([BI)C"))
      return parser.accesses.getWideElement(arguments[0], arguments[1], Kind.CHAR);
    if (!method.is("putChar", "([BII)V")) return null;
    parser.accesses.putWideElement(arguments[0], arguments[1], Kind.CHAR, arguments[2]);
    return builder.graph.constant(Kind.VOID, 0);
  }

  /**
   * A plain access through {@code Unsafe}. A store of a reference is left to the native, for its
   * barrier.
   */
  private @Nullable Node unsafeAccess(VmMethod method, Node[] arguments) {
    if (!(method.baseline instanceof NativeCode code) || !code.isLeaf() || !isUnsafeAccess(method))
      return null;
    Kind kind =
        arguments.length == 3 ? method.signature().result() : method.signature().argument(3);
    String type =
        kind == Kind.REFERENCE
            ? "Reference"
            : Character.toUpperCase(kind.keyword().charAt(0)) + kind.keyword().substring(1);
    String name = method.name().replace("Unaligned", "");
    Node access;
    if (kind == Kind.BOOLEAN) return null;
    if (arguments.length == 3 && name.equals("get" + type)) {
      access = builder.graph.create(Op.UNSAFE_LOAD, kind.onStack(), arguments[1], arguments[2]);
    } else if (arguments.length == 4 && name.equals("put" + type) && kind != Kind.REFERENCE) {
      access =
          builder.graph.create(
              Op.UNSAFE_STORE, Kind.VOID, arguments[1], arguments[2], arguments[3]);
      if (arguments[1].isZero() || isByteArray(arguments[1])) access.writes = Node.Writes.ELEMENTS;
    } else {
      return null;
    }
    access.stored = kind;
    return builder.place(access);
  }

  /**
   * {@code Preconditions.checkIndex} becomes a range check, which may then also serve an array
   * access.
   */
  private @Nullable Node checkIndex(VmMethod method, Node[] arguments) {
    Activation frame = Objects.requireNonNull(builder.activation);
    if (!method.name().equals("checkIndex")
        || arguments[0].kind != Kind.INT
        || !frame.mayDeoptimizeAtCall(method)) return null;
    Runnable deopt = () -> frame.deoptimizeBefore(DeoptPoint.Reason.SPECULATION, arguments);
    if (!arguments[1].isHeaderLoad)
      builder.guard(arguments[1], Condition.GREATER_OR_EQUAL, builder.intConstant(0), deopt);
    builder.guard(arguments[0], Condition.BELOW, arguments[1], deopt);
    return arguments[0];
  }

  /**
   * Calls a method's partial intrinsic, and brings the result to the merge. The cursor is then
   * where the intrinsic has declined.
   */
  void callPartial(PartialIntrinsic intrinsic, VmMethod method, Node[] arguments, Merge done) {
    HostMethod host = HostMethod.of(intrinsic.provider(), intrinsic.name());
    if (method.name().equals("arraycopy") && isByteArray(arguments[0]) && isByteArray(arguments[2]))
      host = HostMethods.COPY_BYTES;
    boolean isPure = intrinsic.effect() == PartialIntrinsic.Effect.READS && !parser.isMetered();
    Node bits =
        builder.graph.create(isPure ? Op.HOST_FUNCTION : Op.HOST_CALL, Kind.LONG, arguments);
    bits.touchesCount = true;
    bits.subject = host;
    bits.mayTakeLong = true;
    bits.writes =
        intrinsic.effect() == PartialIntrinsic.Effect.WRITES_ELEMENTS
            ? Node.Writes.ELEMENTS
            : Node.Writes.NOTHING;
    builder.place(bits);
    Node declined =
        builder.compute(
            Opcodes.LCMP, bits, builder.graph.constant(Kind.LONG, PartialIntrinsics.DECLINED));
    GraphBuilder.Cursor otherwise =
        builder.branch(declined, Condition.NOT_EQUAL, builder.intConstant(0));
    Kind kind = method.signature().result().onStack();
    if (kind == Kind.VOID) {
      done.arrive();
    } else {
      Node result = builder.graph.create(Op.COMPUTE, kind, bits);
      result.number = Opcodes.L2I;
      done.arrive(builder.place(result));
    }
    builder.resume(otherwise);
    builder.markCold();
  }

  private boolean isByteArray(Node object) {
    return builder.info(object).type() == parser.thread.known().byteArray;
  }

  /**
   * {@code Reflection.getCallerClass} is a constant if the method that asks is inlined into its
   * caller.
   */
  private @Nullable Node callerClass() {
    Activation caller = Objects.requireNonNull(builder.activation).caller;
    while (caller != null && Forwarders.onlyForwards(parser.thread, caller.method()))
      caller = caller.caller;
    return caller == null ? null : parser.statics.mirror(caller.holder());
  }

  private Node leaf(VmMethod method, NativeCode code, Node[] arguments) {
    if (code.isPure() && method.isStatic() && SAME_ON_THE_HOST.contains(method.holder().name())) {
      // The host always inlines its own intrinsics, but a native that forwards to one only if it is
      // hot.
      Node result =
          builder.function(
              new HostMethod(method.holder().name(), method.name(), method.descriptor(), false),
              arguments);
      result.immutable = true;
      return result;
    }
    HostMethod host = HostMethod.of(code.target());
    Node[] passed =
        Arrays.copyOf(arguments, code.target().getParameterCount() - (host.takesThread() ? 1 : 0));
    Node call =
        builder.add(
            code.isPure() ? Op.HOST_FUNCTION : Op.HOST_CALL,
            method.signature().result().onStack(),
            host,
            passed);
    call.touchesCount = !code.isPure() && host.takesThread() && !isUnsafeAccess(method);
    return call;
  }

  private static boolean isUnsafeAccess(VmMethod method) {
    return method.holder().name().equals("jdk/internal/misc/Unsafe")
        && method.descriptor().startsWith("(Ljava/lang/Object;J")
        && !method.name().contains("Memory");
  }

  /** Answers a question about a class that is not known, with the cache of subtype checks. */
  private @Nullable Node ofSomeClass(VmMethod method, Node[] arguments) {
    Node subtype =
        switch (method.name()) {
          case "isInstance" -> parser.types.classId(arguments[1]);
          case "isAssignableFrom" -> parser.statics.mirroredId(arguments[1]);
          default -> null;
        };
    if (subtype == null) return null;
    Merge done = new Merge(builder);
    GraphBuilder.Cursor isNull =
        builder.branch(arguments[1], Condition.NOT_EQUAL, builder.nullConstant());
    done.arrive(builder.function(HostMethods.IS_SUBTYPE, subtype, mirroredId(arguments[0])));
    builder.resume(isNull);
    done.arrive(builder.intConstant(0));
    return done.openWith(Kind.INT);
  }

  private Node mirroredId(Node mirror) {
    Node id = parser.statics.mirroredId(mirror);
    if (id != null) return id;
    Node load = parser.accesses.loadOf(mirror, Layout.MIRRORED_CLASS_ID, Kind.INT);
    load.immutable = true;
    return builder.compute(
        Opcodes.IAND, builder.placeLoad(load), builder.intConstant(Layout.MAX_CLASSES - 1));
  }

  private @Nullable Node ofClass(VmMethod method, Node[] arguments) {
    VmClass type = parser.statics.knownClass(arguments[0]);
    if (type == null || type.isPrimitive()) return ofSomeClass(method, arguments);
    return switch (method.name()) {
      case "isInstance" ->
          parser.types.toBoolean(parser.types.branchOnInstance(arguments[1], type, null));
      case "cast" -> cast(method, type, arguments);
      case "isAssignableFrom" ->
          parser.statics.knownClass(arguments[1]) instanceof VmClass other
              ? builder.intConstant(other.isSubtypeOf(type) ? 1 : 0)
              : ofSomeClass(method, arguments);
      default -> null;
    };
  }

  /** {@code Class.cast} becomes a type check. The JDK's method runs only to throw. */
  private Node cast(VmMethod method, VmClass type, Node[] arguments) {
    Node object = arguments[1];
    Merge passed = new Merge(builder);
    GraphBuilder.Cursor notNull = builder.branch(object, Condition.EQUAL, builder.nullConstant());
    passed.arrive();
    builder.resume(notNull);
    GraphBuilder.Cursor fails =
        parser.types.branchOnClass(object, type, type.isAbstract() ? null : type);
    passed.arrive();
    builder.resume(fails);
    builder.markCold();
    builder.add(Op.CALL, Kind.REFERENCE, new Callee.Known(method), arguments);
    builder.end(Op.UNREACHABLE, null);
    passed.open();
    builder.refine(object, ReferenceInfo.of(type));
    return object;
  }

  private @Nullable Node newArray(Node[] arguments) {
    VmClass component = parser.statics.knownClass(arguments[0]);
    if (component == null || component.kind() == Kind.VOID || component.isArray()) return null;
    VmClass type = parser.thread.classes.arrayOf(component);
    if (!parser.links.mayName(type)) return null;
    if (parser.isMetered()) FuelCounting.spendOnElements(builder, arguments[1]);
    return parser.accesses.newArray(type, arguments[1]);
  }

  private @Nullable Node allocateInstance(Node mirror) {
    VmClass type = parser.statics.knownClass(mirror);
    if (type == null || !Allocation.isPlain(type)) return null;
    parser.statics.initialize(type);
    return parser.accesses.newInstance(type);
  }
}
