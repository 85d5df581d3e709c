package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Callee;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.NativeCode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * JDK methods that become nodes rather than calls: leaf natives, and those that fold on a known
 * class.
 */
final class Intrinsics {
  private final Parser parser;
  private final Builder builder;

  Intrinsics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  /** Returns null if the method needs an ordinary call. */
  @Nullable Node tryCall(VmMethod method, Node[] arguments) {
    if (!method.holder().realm().isEngineWide()) return null;
    Node result =
        switch (method.holder().name()) {
          case "java/lang/Object" ->
              method.name().equals("getClass")
                  ? parser.statics.mirrorOfClassOf(arguments[0])
                  : null;
          case "java/lang/Class" -> method.isStatic() ? null : ofClass(method, arguments);
          case "java/lang/reflect/Array" ->
              method.name().equals("newArray") ? newArray(arguments) : null;
          case "jdk/internal/misc/Unsafe" ->
              method.name().equals("allocateInstance") ? allocateInstance(arguments[1]) : null;
          case "java/lang/invoke/MethodHandleImpl" ->
              method.name().equals("isCompileConstant")
                  ? builder.intConstant(builder.traits(arguments[0]).object() != 0 ? 1 : 0)
                  : null;
          default -> null;
        };
    return result == null && method.baseline instanceof NativeCode code && code.isLeaf()
        ? leaf(method, code, arguments)
        : result;
  }

  private Node leaf(VmMethod method, NativeCode code, Node[] arguments) {
    HostMethod host = HostMethod.of(code.target());
    Node[] passed =
        Arrays.copyOf(arguments, code.target().getParameterCount() - (host.takesThread() ? 1 : 0));
    return builder.add(
        code.isPure() ? Op.HOST_FUNCTION : Op.HOST_CALL,
        method.signature().result().onStack(),
        host,
        passed);
  }

  private @Nullable VmClass knownClass(Node mirror) {
    int object = builder.traits(mirror).object();
    return object == 0 || builder.heap.classOf(object) != parser.thread.known().mirror
        ? null
        : builder.heap.mirrored(object);
  }

  private @Nullable Node ofClass(VmMethod method, Node[] arguments) {
    VmClass type = knownClass(arguments[0]);
    if (type == null || type.isPrimitive()) return null;
    return switch (method.name()) {
      case "isInstance" ->
          parser.types.toBoolean(parser.types.branchOnInstance(arguments[1], type, null));
      case "cast" -> cast(method, type, arguments);
      case "isAssignableFrom" ->
          knownClass(arguments[1]) instanceof VmClass other
              ? builder.intConstant(other.isSubtypeOf(type) ? 1 : 0)
              : null;
      default -> null;
    };
  }

  /** The method itself runs only to throw. */
  private Node cast(VmMethod method, VmClass type, Node[] arguments) {
    Node object = arguments[1];
    Join passed = new Join(builder);
    Builder.Cursor notNull = builder.branch(object, Condition.EQUAL, builder.nullConstant());
    passed.arrive();
    builder.resume(notNull);
    Builder.Cursor fails =
        parser.types.branchOnClass(object, type, type.isAbstract() ? null : type);
    passed.arrive();
    builder.resume(fails);
    builder.markCold();
    builder.add(Op.CALL, Kind.REFERENCE, new Callee.Known(method), arguments);
    builder.end(Op.UNREACHABLE, null);
    passed.open();
    builder.refine(object, Traits.of(type));
    return object;
  }

  private @Nullable Node newArray(Node[] arguments) {
    VmClass component = knownClass(arguments[0]);
    if (component == null || component.kind() == Kind.VOID || component.isArray()) return null;
    VmClass type = parser.thread.classes.arrayOf(component);
    return parser.thread.engine().mayLink(parser.plan.root().method().holder(), type)
        ? parser.accesses.newArray(type, arguments[1])
        : null;
  }

  private @Nullable Node allocateInstance(Node mirror) {
    VmClass type = knownClass(mirror);
    if (type == null || !Allocation.isPlain(type)) return null;
    parser.statics.initialize(type);
    return parser.accesses.newInstance(type);
  }
}
