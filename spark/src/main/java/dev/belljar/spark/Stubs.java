package dev.belljar.spark;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_INTERFACE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The library calls through interfaces, and a function's types are known only at run time. So this
 * writes a class for the guest, and an interface with the same methods for the host. For {@code
 * double f(String, int)} the class is:
 *
 * {@snippet :
 * static double row(String a, int b) { return f(a, b); }
 *
 * static double[] batch(int count, String[] a, int[] b) {
 *   double[] results = new double[count];
 *   for (int i = 0; i < count; i++) results[i] = f(a[i], b[i]);
 *   return results;
 * }
 * }
 *
 * @param type the host's interface
 */
record Stubs(Class<?> type, Method row, Method batch) {
  static final String NAME = "BelljarStubs";
  static final String FILE = NAME + ".class";

  /** An engine remembers each interface for good, so equal types share one. */
  private static final Map<MethodTypeDesc, Stubs> KNOWN = new ConcurrentHashMap<>();

  static Stubs forHost(Signature function) {
    return KNOWN.computeIfAbsent(rowType(function), Stubs::define);
  }

  private static Stubs define(MethodTypeDesc row) {
    byte[] file =
        ClassFile.of()
            .build(
                ClassDesc.of(NAME),
                type ->
                    type.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT)
                        .withMethod("row", row, ACC_PUBLIC | ACC_ABSTRACT, _ -> {})
                        .withMethod("batch", batchType(row), ACC_PUBLIC | ACC_ABSTRACT, _ -> {}));
    Class<?> type = new Loader().define(file);
    return new Stubs(type, methodOf(type, "row"), methodOf(type, "batch"));
  }

  private static Method methodOf(Class<?> type, String name) {
    return Stream.of(type.getMethods())
        .filter(each -> each.getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  static byte[] forGuest(Signature function) {
    MethodTypeDesc row = rowType(function);
    return ClassFile.of()
        .build(
            ClassDesc.of(NAME),
            type ->
                type.withMethodBody("row", row, ACC_STATIC, code -> writeRow(code, function))
                    .withMethodBody(
                        "batch", batchType(row), ACC_STATIC, code -> writeBatch(code, function)));
  }

  private static void writeRow(CodeBuilder code, Signature function) {
    for (int i = 0; i < function.parameters().size(); i++)
      code.loadLocal(TypeKind.from(function.parameters().get(i)), code.parameterSlot(i));
    call(code, function).return_(TypeKind.from(function.result()));
  }

  private static void writeBatch(CodeBuilder code, Signature function) {
    int count = code.parameterSlot(0);
    int results = code.allocateLocal(TypeKind.REFERENCE);
    int index = code.allocateLocal(TypeKind.INT);
    TypeKind result = TypeKind.from(function.result());
    code.iload(count);
    if (result == TypeKind.REFERENCE) code.anewarray(rowType(function).returnType());
    else code.newarray(result);
    code.astore(results).iconst_0().istore(index);

    Label done = code.newLabel();
    Label next = code.newBoundLabel();
    code.iload(index).iload(count).if_icmpge(done).aload(results).iload(index);
    for (int i = 0; i < function.parameters().size(); i++)
      code.aload(code.parameterSlot(1 + i))
          .iload(index)
          .arrayLoad(TypeKind.from(function.parameters().get(i)));
    call(code, function).arrayStore(result).iinc(index, 1).goto_(next);
    code.labelBinding(done).aload(results).areturn();
  }

  private static CodeBuilder call(CodeBuilder code, Signature function) {
    return code.invokestatic(
        ClassDesc.of(function.className()),
        function.name(),
        rowType(function),
        function.isOfInterface());
  }

  private static MethodTypeDesc rowType(Signature function) {
    return MethodType.methodType(function.result(), function.parameters())
        .describeConstable()
        .orElseThrow();
  }

  private static MethodTypeDesc batchType(MethodTypeDesc row) {
    return MethodTypeDesc.of(
            row.returnType().arrayType(),
            row.parameterList().stream().map(ClassDesc::arrayType).toList())
        .insertParameterTypes(0, CD_int);
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] file) {
      return defineClass(NAME, file, 0, file.length);
    }
  }
}
