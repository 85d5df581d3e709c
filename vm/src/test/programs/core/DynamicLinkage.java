import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Dynamic constants and invokedynamic with bootstrap methods of our own, and their failures. */
public class DynamicLinkage {
  static final ClassDesc SELF = ClassDesc.of("DynamicLinkage");
  static MutableCallSite site;
  static int classCount;

  public static Object constant(
      MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
    System.out.println(
        "  constant " + lookup + " " + name + " " + type + " " + Arrays.toString(arguments));
    return switch (name) {
      case "fail" -> throw new IllegalStateException(name);
      case "error" -> throw new AssertionError(name);
      case "none" -> null;
      default -> arguments[0];
    };
  }

  public static CallSite link(
      MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
    System.out.println(
        "  link " + lookup + " " + name + " " + type + " " + Arrays.toString(arguments));
    return switch (name) {
      case "fail" -> throw new IllegalStateException(name);
      case "none" -> null;
      case "mistyped" -> new ConstantCallSite(MethodHandles.zero(int.class));
      default -> site = new MutableCallSite(answer("first"));
    };
  }

  static MethodHandle answer(String text) {
    return MethodHandles.dropArguments(
        MethodHandles.constant(Object.class, text), 0, long.class, String.class);
  }

  static ConstantDesc dynamic(String name, ClassDesc type, ConstantDesc... arguments) {
    return DynamicConstantDesc.ofNamed(
        ConstantDescs.ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType()),
        name,
        type,
        arguments);
  }

  static CodeBuilder call(CodeBuilder code, String name, ConstantDesc... arguments) {
    DirectMethodHandleDesc bootstrap =
        ConstantDescs.ofCallsiteBootstrap(SELF, "link", CD_CallSite, CD_Object.arrayType());
    return code.lconst_1()
        .ldc("x")
        .invokedynamic(
            DynamicCallSiteDesc.of(
                bootstrap, name, MethodTypeDesc.of(CD_Object, CD_long, CD_String), arguments));
  }

  /** Defines a method and calls it twice, since linking must happen only once, even if it fails. */
  static MethodHandle twice(String label, ClassDesc result, Consumer<CodeBuilder> body)
      throws Exception {
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of("Made" + classCount++),
                type ->
                    type.withMethodBody(
                        "run",
                        MethodTypeDesc.of(result),
                        ClassFile.ACC_STATIC,
                        code -> {
                          body.accept(code);
                          code.return_(TypeKind.from(result));
                        }));
    MethodHandle run =
        MethodHandles.lookup()
            .unreflect(MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("run"));
    for (int i = 0; i < 2; i++) show(label, () -> run.invoke());
    return run;
  }

  public static void main(String[] args) throws Throwable {
    twice(
        "method type",
        CD_Object,
        code -> code.ldc(MethodTypeDesc.of(CD_int, CD_String.arrayType())));
    twice(
        "method handle",
        CD_Object,
        code -> code.ldc(MethodHandleDesc.ofConstructor(CD_String, CD_char.arrayType())));
    twice(
        "field handle",
        CD_Object,
        code ->
            code.ldc(
                MethodHandleDesc.ofField(
                    DirectMethodHandleDesc.Kind.STATIC_GETTER, SELF, "classCount", CD_int)));
    twice("long", CD_long, code -> code.ldc(dynamic("value", CD_long, 1L << 40)));
    twice("widened", CD_double, code -> code.ldc(dynamic("value", CD_double, 3)));
    twice(
        "boolean", CD_boolean, code -> code.ldc(dynamic("value", CD_boolean, ConstantDescs.TRUE)));
    twice("null", CD_Object, code -> code.ldc(dynamic("none", CD_String)));
    twice(
        "nested",
        CD_Object,
        code ->
            code.ldc(
                dynamic("outer", CD_Object, dynamic("inner", CD_float, 1.5f), CD_int, SELF, 2.5)));
    twice(
        "one entry, two uses",
        CD_Object,
        code ->
            code.ldc(dynamic("value", CD_String, "x")).pop().ldc(dynamic("value", CD_String, "x")));
    twice("wrong class", CD_Object, code -> code.ldc(dynamic("value", CD_String, 1)));
    twice("failing constant", CD_Object, code -> code.ldc(dynamic("fail", CD_String)));
    MethodHandle linked =
        twice(
            "call site",
            CD_Object,
            code ->
                call(
                    code,
                    "call",
                    1,
                    2L,
                    3f,
                    4.0,
                    "five",
                    CD_List,
                    MTD_void,
                    dynamic("value", CD_int, 8)));
    site.setTarget(answer("second"));
    show("relinked", () -> linked.invoke());
    twice("one entry, two sites", CD_Object, code -> call(call(code, "call").pop(), "call"));
    for (String name : List.of("fail", "none", "mistyped"))
      twice(name, CD_Object, code -> call(code, name));
    twice("absent argument", CD_Object, code -> call(code, "call", ClassDesc.of("Absent")));
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
