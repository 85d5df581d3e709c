import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Methods at the limits of the class file format, which grow past the host's when translated. */
public class HugeMethod {
  static Class<?> define(String name, MethodTypeDesc type, Consumer<CodeBuilder> body)
      throws Exception {
    return MethodHandles.lookup()
        .defineClass(
            ClassFile.of()
                .build(
                    ClassDesc.of(name),
                    made -> made.withMethodBody("run", type, ClassFile.ACC_STATIC, body)));
  }

  static void repeat(Class<?> type, int rounds, Object... arguments) throws Exception {
    Method run = type.getDeclaredMethods()[0];
    Object result = null;
    for (int i = 0; i < rounds; i++) result = run.invoke(null, arguments);
    System.out.println(type.getName() + " " + result);
  }

  public static void main(String[] args) throws Exception {
    repeat(
        define(
            "LongCode",
            MethodTypeDesc.of(CD_int, CD_int.arrayType()),
            code -> {
              code.iconst_0();
              for (int i = 0; i < 7000; i++)
                code.aload(0).bipush(i % 4).iaload().iadd().iconst_3().imul();
              code.ireturn();
            }),
        300,
        new int[] {1, 2, 3, 4});
    repeat(
        define(
            "ManyLocals",
            MethodTypeDesc.of(CD_int),
            code -> {
              for (int slot = 0; slot < 1000; slot++)
                code.sipush(slot)
                    .invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int))
                    .astore(slot);
              code.iconst_0();
              for (int slot = 0; slot < 1000; slot++)
                code.aload(slot)
                    .invokevirtual(CD_Integer, "intValue", MethodTypeDesc.of(CD_int))
                    .iadd();
              code.ireturn();
            }),
        300);
    repeat(
        define(
            "DeepOperands",
            MethodTypeDesc.of(CD_long),
            code -> {
              for (long i = 0; i < 1500; i++) code.loadConstant(i << 30);
              for (int i = 1; i < 1500; i++) code.lsub();
              code.lreturn();
            }),
        300);
    repeat(
        define(
            "ManyArguments",
            MethodTypeDesc.of(CD_int, Collections.nCopies(255, CD_int)),
            code -> {
              code.iload(0);
              for (int slot = 1; slot < 255; slot++) code.iconst_5().imul().iload(slot).iadd();
              code.ireturn();
            }),
        300,
        IntStream.range(0, 255).boxed().toArray());
  }
}
