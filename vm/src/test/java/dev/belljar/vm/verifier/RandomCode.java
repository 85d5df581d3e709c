package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes a class with one short method of seeded nonsense. Mutations of compiler output seldom
 * reach the rules for subroutines, uninitialised objects and merges; here they come up all the
 * time.
 */
final class RandomCode {
  private static final String SUPERCLASS = "java/util/AbstractList";
  private static final String[] CLASSES = {
    "Probe",
    SUPERCLASS,
    "java/lang/Object",
    "java/util/ArrayList",
    "java/util/Vector",
    "java/util/List",
    "java/lang/Cloneable",
    "java/io/Serializable",
    "java/lang/Error",
    "Absent",
    "[I",
    "[[I",
    "[Z",
    "[Ljava/lang/Object;",
    "[Ljava/util/List;",
    "[Ljava/lang/Cloneable;",
    "[[Ljava/util/Vector;",
    "[Ljava/util/ArrayList;"
  };
  private static final int[] PLAIN = {
    POP,
    POP2,
    DUP,
    DUP_X1,
    DUP_X2,
    DUP2,
    DUP2_X1,
    DUP2_X2,
    SWAP,
    ICONST_0,
    LCONST_0,
    ACONST_NULL,
    MONITORENTER,
    ATHROW,
    ARRAYLENGTH,
    AALOAD,
    BALOAD,
    AASTORE,
    RETURN
  };
  private static final int LOCALS = 5;

  private final Random random;
  private final MethodVisitor code;
  private final Label[] blocks;

  private RandomCode(Random random, MethodVisitor code) {
    this.random = random;
    this.code = code;
    this.blocks = new Label[2 + random.nextInt(5)];
    Arrays.setAll(blocks, _ -> new Label());
  }

  static byte[] generate(Random random) {
    ClassWriter writer = new ClassWriter(0);
    boolean straight = random.nextInt(3) == 0;
    writer.visit(
        straight && random.nextBoolean() ? V17 : V1_5,
        ACC_SUPER | ACC_ABSTRACT,
        "Probe",
        null,
        SUPERCLASS,
        null);
    writer.visitField(0, "own", "Ljava/lang/Object;", null, null);
    boolean constructor = random.nextInt(4) == 0;
    MethodVisitor code =
        writer.visitMethod(0, constructor ? "<init>" : "run", "(Ljava/util/Vector;I)V", null, null);
    RandomCode generator = new RandomCode(random, code);
    if (straight) {
      generator.statement();
      generator.leave(constructor);
    } else {
      generator.blocks(constructor);
    }
    code.visitMaxs(4 + random.nextInt(3), LOCALS);
    return writer.toByteArray();
  }

  /** Some blocks are subroutines, which keep their return address in local 3 or 4. */
  private void blocks(boolean constructor) {
    int firstSubroutine = 1 + random.nextInt(blocks.length);
    Label handler = new Label();
    Label end = new Label();
    if (random.nextBoolean()) {
      int first = random.nextInt(blocks.length);
      int last = random.nextInt(first, blocks.length);
      code.visitTryCatchBlock(
          blocks[first], last + 1 == blocks.length ? end : blocks[last + 1], handler, null);
    }
    for (int block = 0; block < blocks.length; block++) {
      code.visitLabel(blocks[block]);
      int address = 3 + block % 2;
      if (block >= firstSubroutine) {
        code.visitVarInsn(ASTORE, address);
      }
      for (int left = random.nextInt(4); left > 0; left--) {
        switch (random.nextInt(5)) {
          case 0, 1 -> call(Math.max(firstSubroutine, random.nextInt(8) == 0 ? 0 : block + 1));
          case 2 -> branch(blocks[random.nextInt(firstSubroutine)]);
          default -> statement();
        }
      }
      if (block >= firstSubroutine) {
        code.visitVarInsn(RET, random.nextInt(6) == 0 ? 7 - address : address);
      } else if (block + 1 == firstSubroutine) {
        leave(constructor);
      }
    }
    code.visitLabel(end);
    code.visitLabel(handler);
    code.visitInsn(POP);
    switch (random.nextInt(3)) {
      case 0 -> code.visitVarInsn(RET, 3 + random.nextInt(2));
      case 1 -> code.visitJumpInsn(GOTO, blocks[random.nextInt(firstSubroutine)]);
      default -> leave(constructor && random.nextBoolean());
    }
  }

  private void call(int firstCallable) {
    if (firstCallable < blocks.length) {
      code.visitJumpInsn(JSR, blocks[random.nextInt(firstCallable, blocks.length)]);
    }
  }

  private void branch(Label target) {
    code.visitInsn(ICONST_0);
    code.visitJumpInsn(IFEQ, target);
  }

  private void leave(boolean constructor) {
    if (constructor) {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, SUPERCLASS, "<init>", "()V", false);
    }
    code.visitInsn(RETURN);
  }

  private void statement() {
    int local = random.nextInt(LOCALS - 1);
    switch (random.nextInt(12)) {
      case 0 -> {
        code.visitInsn(LCONST_0);
        code.visitVarInsn(LSTORE, local);
      }
      case 1 -> {
        boolean wide = random.nextBoolean();
        code.visitVarInsn(wide ? LLOAD : ILOAD, wide ? local : 2);
        code.visitInsn(wide ? POP2 : POP);
      }
      case 2 -> {
        for (int left = random.nextInt(3); left >= 0; left--) {
          value();
        }
        code.visitInsn(PLAIN[random.nextInt(PLAIN.length)]);
        code.visitInsn(PLAIN[random.nextInt(PLAIN.length)]);
      }
      case 3, 4, 5, 6 -> {
        value();
        code.visitVarInsn(ASTORE, 1 + random.nextInt(2));
      }
      default -> {
        value();
        use();
      }
    }
  }

  private void value() {
    switch (random.nextInt(6)) {
      case 0 -> code.visitTypeInsn(NEW, CLASSES[random.nextInt(5)]);
      case 1, 2, 3 -> code.visitVarInsn(ALOAD, random.nextInt(2));
      default -> code.visitFieldInsn(GETSTATIC, "Probe", "value", descriptor());
    }
  }

  /** Consumes one reference. */
  private void use() {
    String holder = CLASSES[random.nextInt(6)];
    switch (random.nextInt(10)) {
      case 0 -> code.visitMethodInsn(INVOKESPECIAL, holder, "<init>", "()V", false);
      case 1 ->
          code.visitMethodInsn(
              random.nextBoolean() ? INVOKEVIRTUAL : INVOKESPECIAL,
              holder,
              "finalize",
              "()V",
              false);
      case 2 -> {
        code.visitMethodInsn(INVOKEVIRTUAL, holder, "clone", "()Ljava/lang/Object;", false);
        code.visitInsn(POP);
      }
      case 3 -> {
        code.visitInsn(ICONST_0);
        code.visitFieldInsn(PUTFIELD, holder, "modCount", "I");
      }
      case 4 -> {
        value();
        code.visitFieldInsn(PUTFIELD, "Probe", "own", "Ljava/lang/Object;");
      }
      case 5 -> {
        Label next = new Label();
        code.visitInsn(DUP);
        code.visitJumpInsn(IF_ACMPEQ, next);
        code.visitLabel(next);
      }
      case 6 ->
          code.visitMethodInsn(INVOKESTATIC, "Probe", "take", "(" + descriptor() + ")V", false);
      default -> code.visitFieldInsn(PUTSTATIC, "Probe", "value", descriptor());
    }
  }

  private String descriptor() {
    String name = CLASSES[random.nextInt(CLASSES.length)];
    return name.startsWith("[") ? name : "L" + name + ";";
  }
}
