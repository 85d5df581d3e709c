import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The instructions that javac emits rarely or never: each dup form, swap, wide forms, jsr and ret.
 */
public class StackShuffles {
  static final ClassDesc BUILDER = ClassDesc.of("java.lang.StringBuilder");
  static int classCount;

  /** Builds a static method without arguments and calls it. Old versions need no stack maps. */
  static Object run(int version, ClassDesc result, Consumer<CodeBuilder> body) throws Exception {
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of("Made" + classCount++),
                type ->
                    type.withVersion(version, 0)
                        .withFlags(ClassFile.ACC_PUBLIC)
                        .withMethodBody(
                            "run",
                            MethodTypeDesc.of(result),
                            ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                            body));
    return MethodHandles.lookup().defineClass(bytes).getMethod("run").invoke(null);
  }

  static Object literal(char kind, int position) {
    return switch (kind) {
      case 'I' -> 100 + position;
      case 'J' -> (7L << 32) + position;
      case 'F' -> 0.5f + position;
      case 'D' -> 0.25 + position;
      default -> "text" + position;
    };
  }

  /**
   * Pushes values of the kinds in {@code before}, shuffles them, and describes them from the top.
   */
  static void shuffle(String name, String before, String after, Consumer<CodeBuilder> instruction) {
    show(
        name + " " + before,
        () ->
            run(
                69,
                CD_String,
                code -> {
                  code.new_(BUILDER).dup().invokespecial(BUILDER, INIT_NAME, MTD_void).astore(0);
                  for (int i = 0; i < before.length(); i++)
                    code.loadConstant((ConstantDesc) literal(before.charAt(i), i));
                  instruction.accept(code);
                  for (char kind : new StringBuilder(after).reverse().toString().toCharArray()) {
                    ClassDesc type = kind == 'L' ? CD_String : ClassDesc.ofDescriptor("" + kind);
                    code.storeLocal(TypeKind.from(type), 300)
                        .aload(0)
                        .loadLocal(TypeKind.from(type), 300);
                    code.invokevirtual(BUILDER, "append", MethodTypeDesc.of(BUILDER, type));
                    code.bipush(' ')
                        .invokevirtual(BUILDER, "append", MethodTypeDesc.of(BUILDER, CD_char))
                        .pop();
                  }
                  code.aload(0)
                      .invokevirtual(BUILDER, "toString", MethodTypeDesc.of(CD_String))
                      .areturn();
                }));
  }

  public static void main(String[] args) {
    shuffle("pop", "IL", "I", CodeBuilder::pop);
    shuffle("pop2", "LIF", "L", CodeBuilder::pop2);
    shuffle("pop2", "LD", "L", CodeBuilder::pop2);
    shuffle("swap", "IL", "LI", CodeBuilder::swap);
    shuffle("swap", "LF", "FL", CodeBuilder::swap);
    shuffle("dup", "L", "LL", CodeBuilder::dup);
    shuffle("dup_x1", "IL", "LIL", CodeBuilder::dup_x1);
    shuffle("dup_x2", "LFI", "ILFI", CodeBuilder::dup_x2);
    shuffle("dup_x2", "JL", "LJL", CodeBuilder::dup_x2);
    shuffle("dup2", "LI", "LILI", CodeBuilder::dup2);
    shuffle("dup2", "D", "DD", CodeBuilder::dup2);
    shuffle("dup2_x1", "FLI", "LIFLI", CodeBuilder::dup2_x1);
    shuffle("dup2_x1", "LJ", "JLJ", CodeBuilder::dup2_x1);
    shuffle("dup2_x2", "LIFL", "FLLIFL", CodeBuilder::dup2_x2);
    shuffle("dup2_x2", "ILD", "DILD", CodeBuilder::dup2_x2);
    shuffle("dup2_x2", "JLF", "LFJLF", CodeBuilder::dup2_x2);
    shuffle("dup2_x2", "DJ", "JDJ", CodeBuilder::dup2_x2);
    shuffle("nop", "IJFDL", "IJFDL", CodeBuilder::nop);
    show(
        "wide iinc",
        () ->
            run(
                69,
                CD_int,
                code ->
                    code.iconst_5()
                        .istore(999)
                        .iinc(999, -30000)
                        .iinc(999, 1)
                        .iload(999)
                        .ireturn()));
    show(
        "goto_w",
        () ->
            run(
                69,
                CD_int,
                code -> {
                  Label start = code.newLabel();
                  code.iconst_m1().goto_w(start);
                  Label end = code.newBoundLabel();
                  code.ireturn().labelBinding(start).iconst_3().imul().goto_w(end);
                }));
    for (ClassDesc narrow : List.of(CD_boolean, CD_byte, CD_char, CD_short)) {
      show(
          "ireturn narrows to " + narrow.displayName(),
          () -> run(69, narrow, code -> code.ldc(0x1f0f2).ireturn()));
    }
    show(
        "bastore masks a boolean",
        () ->
            run(
                69,
                CD_int,
                code ->
                    code.iconst_1()
                        .newarray(TypeKind.BOOLEAN)
                        .dup()
                        .iconst_0()
                        .iconst_3()
                        .bastore()
                        .iconst_0()
                        .baload()
                        .ireturn()));
    show(
        "a slot changes its type",
        () ->
            run(
                69,
                CD_long,
                code ->
                    code.ldc("x")
                        .astore(1)
                        .ldc(1L << 40)
                        .lstore(0)
                        .lload(0)
                        .fconst_2()
                        .fstore(1)
                        .fload(1)
                        .f2l()
                        .ladd()
                        .lreturn()));
    for (int slot : new int[] {1, 400}) {
      show(
          "jsr and ret " + slot,
          () ->
              run(
                  49,
                  CD_int,
                  code -> {
                    Label subroutine = code.newLabel();
                    code.iconst_2().istore(0);
                    code.with(JsrInstruction.of(Opcode.JSR, subroutine));
                    code.with(JsrInstruction.of(Opcode.JSR_W, subroutine));
                    code.iload(0).ireturn().labelBinding(subroutine).astore(slot).iinc(0, 20);
                    code.with(RetInstruction.of(slot));
                  }));
    }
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
