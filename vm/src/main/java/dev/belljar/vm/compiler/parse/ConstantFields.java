package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Says which final fields the compiler may take for constant. Reflection and the VM can rewrite the
 * others.
 */
final class ConstantFields {
  /**
   * JDK classes with static finals that are rewritten, by the JDK or when a snapshot is restored.
   */
  private static final Set<String> REWRITTEN_STATICS =
      Set.of(
          "java/lang/System",
          "jdk/internal/util/StaticProperty",
          "java/lang/ProcessEnvironment",
          "java/io/File$TempDirectory",
          "java/nio/file/TempFileHelper");

  /** JDK classes, beyond whole packages, whose final instance fields nothing rewrites. */
  private static final Set<String> TRUSTED_CLASSES =
      Set.of(
          "java/lang/String",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Short",
          "java/lang/Byte",
          "java/lang/Character",
          "java/lang/Boolean",
          "java/lang/Float",
          "java/lang/Double",
          "java/lang/Enum",
          "java/lang/Class",
          "java/util/Optional");

  private ConstantFields() {}

  static boolean isRewritten(VmField field) {
    return field.isStatic() && REWRITTEN_STATICS.contains(field.holder().name());
  }

  static boolean neverChanges(VmField field) {
    if (!field.isFinal()) return false;
    VmClass holder = field.holder();
    boolean inJdk = holder.isOfImage();
    if (field.isStatic()) {
      // Before Java 9, any method of a class could assign its finals (JVMS 6.5, putstatic).
      return inJdk
          ? !isRewritten(field)
          : holder.file().majorVersion() >= Opcodes.V9 || !assignsOutsideInitializer(field);
    }
    if (holder.isHidden() || holder.file().attributes().recordComponents() != null) return true;
    // The JDK defines most species of bound method handle as it runs.
    if (!inJdk)
      return holder.loaderId() == Origin.BOOT_LOADER
          && holder.packageName().equals("java/lang/invoke");
    if ((holder.name().equals("java/lang/invoke/MethodHandle") && field.name().equals("form")))
      return false;
    // The VM itself writes the target of a mutable call site.
    if (holder.name().equals("java/lang/invoke/CallSite")) return false;
    return holder.packageName().equals("java/lang/invoke")
        || (holder.packageName().equals("jdk/internal/reflect")
            && holder.name().contains("Accessor"))
        || TRUSTED_CLASSES.contains(holder.name())
        || holder.name().contains("FieldUpdaterImpl")
        || holder.name().endsWith("$CASUpdater");
  }

  private static boolean assignsOutsideInitializer(VmField field) {
    for (VmMethod method : field.holder().methods()) {
      CodeAttribute attribute = method.info().code();
      if (attribute == null || method.name().equals("<clinit>")) continue;
      // Any bytes that look like such a putstatic count, which errs on the safe side.
      byte[] code = attribute.code();
      ConstantPool pool = method.source().pool();
      for (int i = 0; i + 2 < code.length; i++) {
        if (code[i] != (byte) Opcodes.PUTSTATIC) continue;
        int index = (code[i + 1] & 0xff) << 8 | code[i + 2] & 0xff;
        if (index < pool.size()
            && pool.tag(index) == ConstantPool.FIELD_REF
            && pool.memberName(index).equals(field.name())) return true;
      }
    }
    return false;
  }
}
