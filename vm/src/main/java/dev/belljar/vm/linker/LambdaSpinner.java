package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes a lambda's class. To reflection and to serialization it looks like the one that the JDK
 * would write.
 */
final class LambdaSpinner {
  private static final String INSTANCE = VmClass.INTERNAL_PREFIX + "instance";
  private static final String OBJECT_TYPE = "Ljava/lang/Object;";
  private static final String SERIALIZED = "java/lang/invoke/SerializedLambda";
  private static final String NOT_SERIALIZABLE = "java/io/NotSerializableException";

  private final DynamicSite site;
  private final Lambda lambda;
  private final SpunClass spun;
  private final List<String> captured;
  private final String constructorDescriptor;

  private LambdaSpinner(DynamicSite site, Lambda lambda) {
    this.site = site;
    this.lambda = lambda;
    this.spun = new SpunClass(site, "$$Lambda", lambda.interfaces());
    this.captured = Descriptors.parameters(site.descriptor());
    this.constructorDescriptor = "(" + String.join("", captured) + ")V";
  }

  static @Nullable VmMethod spin(DynamicSite site, @Nullable Lambda lambda) {
    return lambda == null ? null : new LambdaSpinner(site, lambda).spin();
  }

  private VmMethod spin() {
    writeConstructor();
    for (int i = 0; i < lambda.descriptors().size(); i++)
      writeForwarder(i == 0 ? ACC_PUBLIC : ACC_PUBLIC | ACC_BRIDGE, lambda.descriptors().get(i));
    if (lambda.serializable()) {
      writeReplacement();
    } else if (Lambda.anySerializable(site, lambda.interfaces())) {
      writeRefusal("writeObject", "(Ljava/io/ObjectOutputStream;)V");
      writeRefusal("readObject", "(Ljava/io/ObjectInputStream;)V");
    }
    writeFactory();
    return spun.defineAsNestmate();
  }

  private void writeConstructor() {
    MethodVisitor code = spun.method(ACC_PRIVATE, "<init>", constructorDescriptor);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, SpunClass.OBJECT, "<init>", "()V", false);
    int slot = 1;
    for (int i = 0; i < captured.size(); i++) {
      spun.writer.visitField(ACC_PRIVATE | ACC_FINAL, fieldName(i), captured.get(i), null, null);
      code.visitVarInsn(ALOAD, 0);
      slot = SpunClass.load(code, captured.get(i), slot);
      code.visitFieldInsn(PUTFIELD, spun.name, fieldName(i), captured.get(i));
    }
    SpunClass.finish(code, "V");
  }

  /** A lambda that captures nothing has one instance. */
  private void writeFactory() {
    MethodVisitor factory = spun.entry(site.descriptor());
    if (captured.isEmpty()) {
      spun.writer.visitField(
          ACC_PRIVATE | ACC_STATIC | ACC_FINAL, INSTANCE, OBJECT_TYPE, null, null);
      MethodVisitor initializer = spun.method(ACC_STATIC, "<clinit>", "()V");
      construct(initializer);
      initializer.visitFieldInsn(PUTSTATIC, spun.name, INSTANCE, OBJECT_TYPE);
      SpunClass.finish(initializer, "V");
      factory.visitFieldInsn(GETSTATIC, spun.name, INSTANCE, OBJECT_TYPE);
    } else {
      construct(factory);
    }
    SpunClass.finish(factory, OBJECT_TYPE);
  }

  private void construct(MethodVisitor code) {
    code.visitTypeInsn(NEW, spun.name);
    code.visitInsn(DUP);
    int slot = 0;
    for (String type : captured) slot = SpunClass.load(code, type, slot);
    code.visitMethodInsn(INVOKESPECIAL, spun.name, "<init>", constructorDescriptor, false);
  }

  private void writeForwarder(int access, String descriptor) {
    MethodVisitor code = spun.method(access, site.name(), descriptor);
    VmClass owner = lambda.owner();
    if (lambda.constructs()) {
      code.visitTypeInsn(NEW, owner.name());
      code.visitInsn(DUP);
    }
    for (int i = 0; i < captured.size(); i++) loadCaptured(code, i);
    List<String> erased = Descriptors.parameters(descriptor);
    List<String> instantiated = Descriptors.parameters(lambda.instantiated());
    List<String> wanted = Descriptors.parameters(lambda.implementationDescriptor());
    int slot = 1;
    for (int i = 0; i < erased.size(); i++) {
      slot = SpunClass.load(code, erased.get(i), slot);
      Conversions.emit(code, erased.get(i), instantiated.get(i));
      String target = wanted.get(captured.size() + i);
      // Between references this is a widening, which needs no code.
      if (instantiated.get(i).length() == 1 || target.length() == 1)
        Conversions.emit(code, instantiated.get(i), target);
    }
    int opcode =
        lambda.constructs()
            ? INVOKESPECIAL
            : !lambda.hasReceiver()
                ? INVOKESTATIC
                : owner.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
    code.visitMethodInsn(
        opcode,
        owner.name(),
        lambda.implementation().name(),
        lambda.implementation().descriptor(),
        owner.isInterface());
    Conversions.emit(
        code,
        Descriptors.returnType(lambda.implementationDescriptor()),
        Descriptors.returnType(descriptor));
    SpunClass.finish(code, Descriptors.returnType(descriptor));
  }

  private void writeReplacement() {
    VmMethod method = lambda.implementation();
    // The class and kind that cracking the method handle reveals.
    VmClass declaring =
        method.holder().isInterface() && !lambda.owner().isInterface()
            ? lambda.owner()
            : method.holder();
    boolean selects = lambda.kind() == H_INVOKEVIRTUAL || lambda.kind() == H_INVOKEINTERFACE;
    int kind =
        !selects ? lambda.kind() : declaring.isInterface() ? H_INVOKEINTERFACE : H_INVOKEVIRTUAL;

    MethodVisitor code = spun.method(ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" + OBJECT_TYPE);
    code.visitTypeInsn(NEW, SERIALIZED);
    code.visitInsn(DUP);
    for (Object constant :
        List.of(
            Type.getObjectType(site.caller().name()),
            lambda.interfaces().getFirst(),
            site.name(),
            lambda.descriptors().getFirst(),
            kind,
            declaring.name(),
            method.name(),
            method.descriptor(),
            lambda.instantiated(),
            captured.size())) code.visitLdcInsn(constant);
    code.visitTypeInsn(ANEWARRAY, SpunClass.OBJECT);
    for (int i = 0; i < captured.size(); i++) {
      code.visitInsn(DUP);
      SpunClass.push(code, i);
      loadCaptured(code, i);
      Conversions.emit(code, captured.get(i), OBJECT_TYPE);
      code.visitInsn(AASTORE);
    }
    String text = "Ljava/lang/String;";
    code.visitMethodInsn(
        INVOKESPECIAL,
        SERIALIZED,
        "<init>",
        "(Ljava/lang/Class;" + text.repeat(3) + "I" + text.repeat(4) + "[" + OBJECT_TYPE + ")V",
        false);
    SpunClass.finish(code, OBJECT_TYPE);
  }

  private void writeRefusal(String name, String descriptor) {
    MethodVisitor code =
        spun.writer.visitMethod(
            ACC_PRIVATE | ACC_FINAL, name, descriptor, null, new String[] {NOT_SERIALIZABLE});
    code.visitTypeInsn(NEW, NOT_SERIALIZABLE);
    code.visitInsn(DUP);
    code.visitLdcInsn("Non-serializable lambda");
    code.visitMethodInsn(INVOKESPECIAL, NOT_SERIALIZABLE, "<init>", "(Ljava/lang/String;)V", false);
    code.visitInsn(ATHROW);
    code.visitMaxs(0, 0);
  }

  private void loadCaptured(MethodVisitor code, int position) {
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, spun.name, fieldName(position), captured.get(position));
  }

  private static String fieldName(int position) {
    return "arg$" + (position + 1);
  }
}
