package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes the search of a pattern switch: the position of the first label, from a given one on, that
 * matches the selector, and -1 for null. Primitive patterns and qualified enum constants are left
 * to the JDK.
 */
final class SwitchSpinner {
  private static final int SELECTOR = 0;
  private static final int RESTART = 1;

  /** Keeps the code well within a method's size. */
  private static final int MAX_LABELS = 400;

  private final DynamicSite site;
  private final MethodVisitor code;

  /** Null unless strings stand for the constants of this enum. */
  private final @Nullable VmClass enumClass;

  private SwitchSpinner(DynamicSite site, MethodVisitor code, @Nullable VmClass enumClass) {
    this.site = site;
    this.code = code;
    this.enumClass = enumClass;
  }

  static @Nullable VmMethod spin(DynamicSite site, boolean onEnum) {
    int count = site.argumentCount();
    List<VmClass> types = site.types(site.descriptor());
    VmClass selector = types.getFirst();
    if (types.size() != 3
        || selector.isPrimitive()
        || !site.descriptor().endsWith("I)I")
        || types.get(1).kind() != Kind.INT
        || count == 0
        || count > MAX_LABELS) return null;
    if (onEnum
        && (selector.superclass() != site.thread().jdkClass("java/lang/Enum")
            || (selector.accessFlags() & ACC_ENUM) == 0)) return null;
    SpunClass spun = new SpunClass(site, "$$TypeSwitch", List.of());
    SwitchSpinner spinner =
        new SwitchSpinner(site, spun.entry(site.descriptor()), onEnum ? selector : null);
    return spinner.write(count) ? spun.defineAsNestmate() : null;
  }

  private boolean write(int count) {
    Label[] tests = new Label[count + 1];
    Arrays.setAll(tests, _ -> new Label());
    Label outOfRange = new Label();
    Label notNull = new Label();
    code.visitVarInsn(ALOAD, SELECTOR);
    code.visitJumpInsn(IFNONNULL, notNull);
    if (enumClass == null) checkRestart(count);
    code.visitInsn(ICONST_M1);
    code.visitInsn(IRETURN);
    code.visitLabel(notNull);
    code.visitVarInsn(ILOAD, RESTART);
    code.visitTableSwitchInsn(0, count, outOfRange, tests);
    for (int position = 0; position < count; position++) {
      code.visitLabel(tests[position]);
      if (!writeTest(position, tests[position + 1])) return false;
      SpunClass.push(code, position);
      code.visitInsn(IRETURN);
    }
    code.visitLabel(outOfRange);
    checkRestart(count);
    code.visitLabel(tests[count]);
    SpunClass.push(code, count);
    SpunClass.finish(code, "I");
    return true;
  }

  private void checkRestart(int count) {
    code.visitVarInsn(ILOAD, RESTART);
    SpunClass.push(code, count + 1);
    code.visitMethodInsn(INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I", false);
    code.visitInsn(POP);
  }

  /** Returns false for a label that is not handled here. */
  private boolean writeTest(int position, Label mismatch) {
    if (site.has(position, ConstantPool.CLASS)) {
      VmClass type = site.classArgument(position);
      requireInstance(type.name(), mismatch);
      return enumClass == null || type == enumClass;
    }
    if (site.has(position, ConstantPool.STRING)) {
      code.visitLdcInsn(site.pool().string(site.argument(position)));
      code.visitVarInsn(ALOAD, SELECTOR);
      if (enumClass != null)
        code.visitMethodInsn(
            INVOKEVIRTUAL, "java/lang/Enum", "name", "()Ljava/lang/String;", false);
      code.visitMethodInsn(
          INVOKEVIRTUAL, SpunClass.STRING, "equals", "(Ljava/lang/Object;)Z", false);
      code.visitJumpInsn(IFEQ, mismatch);
      return true;
    }
    if (enumClass != null || !site.has(position, ConstantPool.INTEGER)) return false;
    Label notNumber = new Label();
    Label compare = new Label();
    requireInstance("java/lang/Number", notNumber);
    code.visitVarInsn(ALOAD, SELECTOR);
    code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Number", "intValue", "()I", false);
    code.visitJumpInsn(GOTO, compare);
    code.visitLabel(notNumber);
    requireInstance("java/lang/Character", mismatch);
    code.visitVarInsn(ALOAD, SELECTOR);
    code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Character", "charValue", "()C", false);
    code.visitLabel(compare);
    SpunClass.push(code, site.pool().intBits(site.argument(position)));
    code.visitJumpInsn(IF_ICMPNE, mismatch);
    return true;
  }

  private void requireInstance(String className, Label otherwise) {
    code.visitVarInsn(ALOAD, SELECTOR);
    code.visitTypeInsn(INSTANCEOF, className);
    code.visitJumpInsn(IFEQ, otherwise);
  }
}
