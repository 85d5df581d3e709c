package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * A hidden class that is being written for a call site. It is neither checked nor verified, so its
 * spinner answers for its types, and it needs no stack maps.
 */
final class SpunClass {
  static final String OBJECT = "java/lang/Object";
  static final String STRING = "java/lang/String";

  /** The method that the call site calls. */
  private static final String ENTRY = VmClass.INTERNAL_PREFIX + "call";

  final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  final String name;
  private final DynamicSite site;
  private String entryDescriptor = "";

  SpunClass(DynamicSite site, String suffix, List<String> interfaces) {
    this.site = site;
    this.name = site.caller().file().name() + suffix;
    writer.visit(
        V25,
        ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC,
        name,
        null,
        OBJECT,
        interfaces.toArray(new String[0]));
  }

  /** Starts the method that the site will call. Its arguments have the kinds of the site's. */
  MethodVisitor entry(String descriptor) {
    entryDescriptor = descriptor;
    return method(ACC_STATIC, ENTRY, descriptor);
  }

  MethodVisitor method(int access, String methodName, String descriptor) {
    return writer.visitMethod(access, methodName, descriptor, null, null);
  }

  /** Defines the class in the caller's nest, and returns its entry. */
  VmMethod defineAsNestmate() {
    GuestThread thread = site.thread();
    return ClassDefinition.defineNestmate(
            thread, site.caller(), site.mirrorOffset(), file(), Nests.hostOf(thread, site.caller()))
        .method(ENTRY, entryDescriptor);
  }

  /** Defines the class with access to the JDK's internals, and returns its entry. */
  VmMethod defineAsTrusted() {
    return ClassDefinition.defineTrusted(site.thread(), site.caller(), site.mirrorOffset(), file())
        .method(ENTRY, entryDescriptor);
  }

  private ClassFile file() {
    return ClassFileParser.parseTrusted(writer.toByteArray());
  }

  /** Returns the value on the stack, and ends the method. */
  static void finish(MethodVisitor code, String resultDescriptor) {
    code.visitInsn(Type.getType(resultDescriptor).getOpcode(IRETURN));
    code.visitMaxs(0, 0);
  }

  /** Loads a local variable, and returns the slot after it. */
  static int load(MethodVisitor code, String descriptor, int slot) {
    Type type = Type.getType(descriptor);
    code.visitVarInsn(type.getOpcode(ILOAD), slot);
    return slot + type.getSize();
  }

  static void push(MethodVisitor code, int value) {
    if (value == (short) value) code.visitIntInsn(SIPUSH, value);
    else code.visitLdcInsn(value);
  }
}
