package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Builds the class {@code Probe} around one static method, exactly as told. */
final class Probe {
  private Probe() {}

  static byte[] of(int version, int maxStack, int maxLocals, Consumer<MethodVisitor> body) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(version, ACC_SUPER, "Probe", null, "java/lang/Object", null);
    writer.visitSource("Probe.java", null);
    MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "()V", null, null);
    body.accept(code);
    code.visitMaxs(maxStack, maxLocals);
    return writer.toByteArray();
  }

  static Label mark(MethodVisitor code) {
    Label label = new Label();
    code.visitLabel(label);
    return label;
  }
}
