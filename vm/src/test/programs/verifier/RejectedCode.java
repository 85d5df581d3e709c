import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import module java.base;

import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;

/** Faulty code is rejected when it is linked, as an ordinary or a hidden class, and again later. */
public class RejectedCode {
  static final ClassDesc PROBE = ClassDesc.of("Probe");

  public static void main(String[] args) throws Exception {
    check("sound", CodeBuilder::nop);
    check("number as reference", code -> code.lconst_0().l2i().arraylength().pop());
    check("reference as number", code -> code.aconst_null().istore(0));
    check("half a long", code -> code.lconst_0().pop().pop());
    check(
        "overwritten long", code -> code.lconst_0().lstore(0).iconst_0().istore(1).lload(0).pop2());
    check("unset local", code -> code.aload(2).pop());
    check(
        "wrong array", code -> code.iconst_1().newarray(TypeKind.BYTE).iconst_0().laload().pop2());
    check("wrong result", code -> code.iconst_0().ireturn());
    check("uninitialised", code -> code.new_(CD_Object).checkcast(CD_String).pop());
    check(
        "wrong constructor",
        code -> code.new_(CD_String).invokespecial(CD_Object, INIT_NAME, MTD_void));
    check("protected", code -> code.ldc("").invokevirtual(CD_Object, "finalize", MTD_void));
    check("not throwable", code -> code.ldc("").athrow());
    check("missing class", code -> code.aconst_null().checkcast(ClassDesc.of("Gone")).athrow());
    check("no frame", code -> code.goto_(code.newBoundLabel()));
    check(
        "recursive subroutine",
        code -> {
          Label entry = code.newLabel();
          code.with(JsrInstruction.of(entry))
              .labelBinding(entry)
              .astore(0)
              .with(JsrInstruction.of(entry));
        });
  }

  static void check(String label, Consumer<CodeBuilder> body) throws Exception {
    for (int version : new int[] {48, 50, 69}) {
      byte[] bytes =
          ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
              .build(
                  PROBE,
                  type ->
                      type.withVersion(version, 0)
                          .withMethodBody(
                              "run", MTD_void, ACC_STATIC, body.andThen(CodeBuilder::return_)));
      ClassLoader loader =
          new ClassLoader(null) {
            {
              defineClass("Probe", bytes, 0, bytes.length);
            }
          };
      System.out.println(label + ", version " + version);
      report(() -> Class.forName("Probe", true, loader));
      report(() -> Class.forName("Probe", true, loader));
      report(() -> MethodHandles.lookup().defineHiddenClass(bytes, false));
    }
  }

  static void report(Callable<?> linking) throws Exception {
    try {
      linking.call();
      System.out.println("  accepted");
    } catch (LinkageError e) {
      String headline = e.toString().lines().findFirst().orElseThrow();
      System.out.println("  " + headline.replaceAll("[+./]0x\\p{XDigit}+", ""));
    }
  }
}
