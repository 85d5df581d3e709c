// stress: 2000
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.JAVA_4_VERSION;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import module java.base;

import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;

/**
 * Runs seeded methods that use jsr and ret as compilers did before Java 6, and in ways that none
 * did. Subroutines nest, are left by jumps and exceptions, and are called with references and
 * numbers in the same local.
 */
public class AncientFinally {
  static final ClassDesc SELF = ClassDesc.of("AncientFinally");
  static long trace;
  static int steps;

  public static void note(Object value) {
    trace = trace * 31 + value.toString().hashCode();
  }

  public static Object box(int value) {
    return new StringBuilder().append(value);
  }

  /** Decides each branch. It says no in the end, so that loops stop. */
  public static int choose() {
    return ++steps < 200 && (trace * 0x9e3779b97f4a7c15L + steps) % 3 == 0 ? 1 : 0;
  }

  public static void mayThrow() {
    if (choose() == 1) throw new IllegalStateException("at step " + steps);
  }

  /** Each level of nesting has four locals of its own. */
  record Generator(CodeBuilder code, Random random) {
    void block(int level, Label exit) {
      for (int left = 1 + random.nextInt(3); left > 0; left--) {
        switch (random.nextInt(level < 3 ? 8 : 3)) {
          case 0 -> {
            newObject();
            noteTop();
          }
          case 1 -> code.invokestatic(SELF, "mayThrow", MethodTypeDesc.of(CD_void));
          case 2 -> branch(exit);
          case 3 -> {
            Label top = code.newBoundLabel();
            block(level + 1, random.nextBoolean() ? top : exit);
            branch(top);
          }
          case 4 -> tryCatch(level, exit);
          case 5 -> returnThroughTwoLevels(level);
          default -> tryFinally(level, exit);
        }
      }
    }

    void tryCatch(int level, Label exit) {
      Label start = code.newBoundLabel(), handler = code.newLabel(), end = code.newLabel();
      block(level + 1, random.nextBoolean() ? end : exit);
      code.goto_(end).labelBinding(handler);
      noteTop();
      code.labelBinding(end).exceptionCatchAll(start, handler, handler);
    }

    void tryFinally(int level, Label exit) {
      int saved = 4 * level, address = saved + 2;
      Label start = code.newBoundLabel(), early = code.newLabel(), handler = code.newLabel();
      Label subroutine = code.newLabel(), end = code.newLabel();
      block(level + 1, early);
      Label covered = code.newBoundLabel();
      code.loadConstant(random.nextLong()).lstore(saved).with(JsrInstruction.of(subroutine));
      code.lload(saved).l2i().invokestatic(SELF, "box", MethodTypeDesc.of(CD_Object, CD_int));
      noteTop();
      code.goto_(end).labelBinding(early);
      newObject();
      code.astore(saved).with(JsrInstruction.of(subroutine)).aload(saved);
      noteTop();
      code.goto_(exit).labelBinding(handler);
      code.astore(saved).with(JsrInstruction.of(subroutine)).aload(saved).athrow();
      code.labelBinding(subroutine);
      if (random.nextBoolean()) {
        // The address stays on the stack for a while, and is moved about.
        newObject();
        code.swap().dup_x1().pop();
        noteTop();
      }
      code.astore(address);
      block(level + 1, exit);
      code.with(RetInstruction.of(address)).labelBinding(end);
      code.exceptionCatchAll(start, covered, handler);
    }

    /** The inner subroutine returns straight to the caller of the outer one. */
    void returnThroughTwoLevels(int level) {
      Label outer = code.newLabel(), inner = code.newLabel(), end = code.newLabel();
      code.with(JsrInstruction.of(outer)).with(JsrInstruction.of(outer)).goto_(end);
      code.labelBinding(outer).astore(4 * level).with(JsrInstruction.of(inner));
      code.labelBinding(inner).pop();
      block(level + 1, end);
      code.with(RetInstruction.of(4 * level)).labelBinding(end);
    }

    void newObject() {
      code.loadConstant(random.nextInt(1000));
      code.invokestatic(SELF, "box", MethodTypeDesc.of(CD_Object, CD_int));
    }

    void noteTop() {
      code.invokestatic(SELF, "note", MethodTypeDesc.of(CD_void, CD_Object));
    }

    void branch(Label target) {
      code.invokestatic(SELF, "choose", MethodTypeDesc.of(CD_int)).ifne(target);
    }
  }

  static byte[] generate(String name, Random random) {
    Consumer<CodeBuilder> body =
        code -> {
          Label exit = code.newLabel();
          new Generator(code, random).tryFinally(0, exit);
          code.labelBinding(exit).return_();
        };
    return ClassFile.of()
        .build(
            ClassDesc.of(name),
            type ->
                type.withVersion(JAVA_4_VERSION, 0)
                    .withMethodBody(
                        "run", MethodTypeDesc.of(CD_void), ACC_PUBLIC | ACC_STATIC, body));
  }

  public static void main(String[] args) throws Exception {
    for (int seed = 0; seed < (args.length > 0 ? Integer.parseInt(args[0]) : 30); seed++) {
      byte[] bytes = generate("Ancient" + seed, new Random(seed * 0x9e3779b97f4a7c15L));
      Method run = MethodHandles.lookup().defineClass(bytes).getMethod("run");
      for (int round = 0; round < 20; round++) {
        steps = round;
        try {
          run.invoke(null);
        } catch (InvocationTargetException e) {
          note(e.getCause());
        }
      }
      System.out.println(seed + ": " + trace);
    }
  }
}
