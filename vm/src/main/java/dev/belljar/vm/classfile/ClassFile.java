package dev.belljar.vm.classfile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed class file (JVMS 4.1). Names are in internal form. Access flags, here and in members,
 * hold only the bits that mean something in the file's version.
 */
public record ClassFile(
    byte[] bytes,
    int minorVersion,
    int majorVersion,
    ConstantPool pool,
    int accessFlags,
    String name,
    @Nullable String superName,
    List<String> interfaces,
    List<FieldInfo> fields,
    List<MethodInfo> methods,
    ClassAttributes attributes) {
  /** The same file under the name that the definer of a hidden class gives it. */
  public ClassFile renamed(String newName) {
    return new ClassFile(
        bytes,
        minorVersion,
        majorVersion,
        pool,
        accessFlags,
        newName,
        superName,
        interfaces,
        fields,
        methods,
        attributes);
  }

  /** Whether the class itself has this field or method. */
  public boolean declares(String memberName, String descriptor) {
    return methods.stream()
            .anyMatch(
                each -> each.name().equals(memberName) && each.descriptor().equals(descriptor))
        || fields.stream()
            .anyMatch(
                each -> each.name().equals(memberName) && each.descriptor().equals(descriptor));
  }
}
