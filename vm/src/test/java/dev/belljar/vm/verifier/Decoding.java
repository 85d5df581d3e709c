package dev.belljar.vm.verifier;

import dev.belljar.vm.bytecode.Decoder;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classfile.Attributes;
import dev.belljar.vm.classfile.ClassAttributes;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.NullPointerMessage;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Reads all of an accepted class, as the rest of the VM would. None of it may throw. */
final class Decoding {
  private Decoding() {}

  static void exercise(ClassFile file) {
    ClassAttributes attributes = file.attributes();
    read(attributes);
    var _ =
        Arrays.asList(
            attributes.sourceFile(),
            attributes.innerClasses(),
            attributes.enclosingMethod(),
            attributes.nestMembers(),
            attributes.permittedSubclasses(),
            attributes.recordComponents(),
            attributes.bootstrapMethods());
    file.fields().forEach(field -> read(field.attributes()));
    for (MethodInfo method : file.methods()) {
      read(method.attributes());
      method.attributes().methodParameters();
      method.attributes().exceptionIndices().forEach(file.pool()::className);
      if (method.code() != null) {
        Signature signature =
            new Signature(method.descriptor(), !Modifier.isStatic(method.accessFlags()));
        Decoder.decode(file.pool(), method, signature, false).states();
        NullPointerMessage.describe(file, method, method.code().code().length / 2);
      }
    }
  }

  private static void read(Attributes attributes) {
    attributes.signature();
    attributes.hasAnnotation("LAbsent;");
  }
}
