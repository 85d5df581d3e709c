package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.loading.ClassLoading;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes a record's {@code equals}, {@code hashCode} or {@code toString}, as {@code ObjectMethods}
 * defines them.
 */
final class RecordSpinner {
  private static final String OBJECTS = "java/util/Objects";
  private static final int FIRST_GETTER = 2;
  private static final int MAX_NAMES_LENGTH = 8000;

  private final VmClass record;
  private final List<VmField> fields;
  private final MethodVisitor code;

  private RecordSpinner(VmClass record, List<VmField> fields, MethodVisitor code) {
    this.record = record;
    this.fields = fields;
    this.code = code;
  }

  static @Nullable VmMethod spin(DynamicSite site) {
    VmClass record = site.caller();
    if (!site.has(0, ConstantPool.CLASS)
        || !site.has(1, ConstantPool.STRING)
        || site.classArgument(0) != record) return null;
    List<VmField> fields = readGetters(site);
    if (fields == null) return null;
    SpunClass spun = new SpunClass(site, "$$ObjectMethods", List.of());
    RecordSpinner spinner = new RecordSpinner(record, fields, spun.entry(site.descriptor()));
    String self = "(" + record.descriptor();
    String method = site.name() + site.descriptor();
    if (method.equals("equals" + self + "Ljava/lang/Object;)Z")) spinner.writeEquals();
    else if (method.equals("hashCode" + self + ")I")) spinner.writeHashCode();
    else if (method.equals("toString" + self + ")Ljava/lang/String;")
        && spinner.isNamedBy(site.pool().string(site.argument(1)))) spinner.writeToString();
    else return null;
    SpunClass.finish(spinner.code, Descriptors.returnType(site.descriptor()));
    return spun.defineAsNestmate();
  }

  /** Null unless each getter reads a field of the caller. */
  private static @Nullable List<VmField> readGetters(DynamicSite site) {
    if (site.argumentCount() > SpunCallSites.MAX_SLOTS / 2) return null;
    List<VmField> fields = new ArrayList<>();
    for (int position = FIRST_GETTER; position < site.argumentCount(); position++) {
      if (!site.has(position, ConstantPool.METHOD_HANDLE)
          || site.pool().referenceKind(site.argument(position)) != H_GETFIELD) return null;
      VmField field =
          Resolver.field(
              site.thread(), site.source(), site.pool().referenceIndex(site.argument(position)));
      // Only a final field can be read more than once.
      if (field.isStatic() || !field.isFinal() || field.holder() != site.caller()) return null;
      ClassLoading.resolveDescriptor(site.thread(), site.caller(), field.descriptor());
      fields.add(field);
    }
    return fields;
  }

  /** The last component is compared first, as in the JDK. */
  private void writeEquals() {
    Label equal = new Label();
    Label different = new Label();
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 1);
    code.visitJumpInsn(IF_ACMPEQ, equal);
    code.visitVarInsn(ALOAD, 1);
    code.visitTypeInsn(INSTANCEOF, record.name());
    code.visitJumpInsn(IFEQ, different);
    for (VmField field : fields.reversed()) {
      if (isString(field)) {
        compareStrings(field, different);
        continue;
      }
      read(0, field);
      read(1, field);
      Kind kind = field.kind();
      switch (kind) {
        case REFERENCE ->
            code.visitMethodInsn(
                INVOKESTATIC, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z", false);
        case FLOAT, DOUBLE ->
            code.visitMethodInsn(
                INVOKESTATIC,
                Boxes.className(kind),
                "compare",
                "(" + field.descriptor().repeat(2) + ")I",
                false);
        case LONG -> code.visitInsn(LCMP);
        default -> code.visitInsn(IXOR);
      }
      code.visitJumpInsn(kind == Kind.REFERENCE ? IFEQ : IFNE, different);
    }
    code.visitLabel(equal);
    code.visitInsn(ICONST_1);
    code.visitInsn(IRETURN);
    code.visitLabel(different);
    code.visitInsn(ICONST_0);
  }

  /**
   * The call in {@code Objects} sees every type, so strings, which are the usual case, get one of
   * their own.
   */
  private static boolean isString(VmField field) {
    return field.descriptor().equals("Ljava/lang/String;");
  }

  private void compareStrings(VmField field, Label different) {
    Label same = new Label();
    read(0, field);
    read(1, field);
    code.visitJumpInsn(IF_ACMPEQ, same);
    read(0, field);
    code.visitJumpInsn(IFNULL, different);
    read(0, field);
    read(1, field);
    code.visitMethodInsn(INVOKEVIRTUAL, SpunClass.STRING, "equals", "(Ljava/lang/Object;)Z", false);
    code.visitJumpInsn(IFEQ, different);
    code.visitLabel(same);
  }

  private void addStringHash(VmField field) {
    Label isNull = new Label();
    read(0, field);
    code.visitJumpInsn(IFNULL, isNull);
    read(0, field);
    code.visitMethodInsn(INVOKEVIRTUAL, SpunClass.STRING, "hashCode", "()I", false);
    code.visitInsn(IADD);
    code.visitLabel(isNull);
  }

  private void writeHashCode() {
    code.visitInsn(ICONST_0);
    for (VmField field : fields) {
      SpunClass.push(code, 31);
      code.visitInsn(IMUL);
      if (isString(field)) {
        addStringHash(field);
        continue;
      }
      read(0, field);
      if (field.kind() == Kind.REFERENCE)
        code.visitMethodInsn(INVOKESTATIC, OBJECTS, "hashCode", "(Ljava/lang/Object;)I", false);
      else if (field.kind() != Kind.INT)
        code.visitMethodInsn(
            INVOKESTATIC,
            Boxes.className(field.kind()),
            "hashCode",
            "(" + field.descriptor() + ")I",
            false);
      code.visitInsn(IADD);
    }
  }

  /** Whether these are the fields' own names, and fit a recipe. */
  private boolean isNamedBy(String names) {
    List<String> own = new ArrayList<>();
    for (VmField field : fields) own.add(field.name());
    return names.equals(String.join(";", own))
        && names.length() < MAX_NAMES_LENGTH
        && names.indexOf(ConcatSpinner.ARGUMENT) < 0
        && names.indexOf(ConcatSpinner.CONSTANT) < 0;
  }

  private void writeToString() {
    code.visitLdcInsn(Type.getObjectType(record.name()));
    code.visitMethodInsn(
        INVOKEVIRTUAL, "java/lang/Class", "getSimpleName", "()Ljava/lang/String;", false);
    StringBuilder descriptor = new StringBuilder("(Ljava/lang/String;");
    List<String> components = new ArrayList<>();
    for (VmField field : fields) {
      read(0, field);
      descriptor.append(
          field.kind() == Kind.REFERENCE && !isString(field)
              ? "Ljava/lang/Object;"
              : field.descriptor());
      components.add(field.name() + "=" + ConcatSpinner.ARGUMENT);
    }
    Handle bootstrap =
        new Handle(
            H_INVOKESTATIC,
            SpunCallSites.CONCAT_FACTORY,
            "makeConcatWithConstants",
            SpunCallSites.CONCAT_WITH_CONSTANTS,
            false);
    code.visitInvokeDynamicInsn(
        "concat",
        descriptor + ")Ljava/lang/String;",
        bootstrap,
        ConcatSpinner.ARGUMENT + "[" + String.join(", ", components) + "]");
  }

  private void read(int slot, VmField field) {
    code.visitVarInsn(ALOAD, slot);
    code.visitFieldInsn(GETFIELD, record.name(), field.name(), field.descriptor());
  }
}
