package dev.belljar.vm.jdk;

import static dev.belljar.vm.binding.CallEmitter.*;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativeCode;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Generates the {@link NativeCode} that calls one {@link Native}, so that no call boxes or
 * reflects.
 */
final class NativeBridge {
  private static final String NATIVE_CODE = Type.getInternalName(NativeCode.class);
  private static final String GUEST_THREAD = Type.getInternalName(GuestThread.class);

  private final Signature signature;
  private final Method target;
  private final MethodVisitor code;

  private NativeBridge(Signature signature, Method target, MethodVisitor code) {
    this.signature = signature;
    this.target = target;
    this.code = code;
  }

  static boolean takesThread(Method target) {
    return target.getParameterCount() > 0
        && ThreadContext.class.isAssignableFrom(target.getParameterTypes()[0]);
  }

  static String nameFor(Method target) {
    return Type.getInternalName(target.getDeclaringClass()) + "$" + target.getName();
  }

  static byte[] classFile(String name, VmMethod method, Method target) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V21, ACC_FINAL, name, null, NATIVE_CODE, null);
    int count = method.signature().count();
    MethodVisitor code =
        writer.visitMethod(ACC_PUBLIC, callName(count), callDescriptor(count), null, null);
    NativeBridge bridge = new NativeBridge(method.signature(), target, code);
    if (target.getAnnotation(Native.class).leaf()) {
      bridge.emitCall();
      code.visitInsn(LRETURN);
    } else bridge.emitCallInFrame();
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  static Code create(VmMethod method, Method target) {
    try {
      Class<?> type =
          MethodHandles.privateLookupIn(target.getDeclaringClass(), MethodHandles.lookup())
              .defineHiddenClass(classFile(nameFor(target), method, target), true)
              .lookupClass();
      NativeCode instance = (NativeCode) Code.allocate(type, method);
      Native annotation = target.getAnnotation(Native.class);
      instance.bind(annotation.leaf(), annotation.pure(), () -> target);
      return instance;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not bind " + target, e);
    }
  }

  private void emitCallInFrame() {
    int mark = firstFreeLocal(signature.count());
    code.visitVarInsn(ALOAD, THREAD);
    code.visitTypeInsn(CHECKCAST, GUEST_THREAD);
    code.visitVarInsn(ASTORE, THREAD);
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, THREAD);
    code.visitVarInsn(LLOAD, FP);
    code.visitMethodInsn(
        INVOKEVIRTUAL, NATIVE_CODE, "pushFrame", "(L" + GUEST_THREAD + ";J)I", false);
    code.visitVarInsn(ISTORE, mark);
    Label start = new Label();
    Label handler = new Label();
    Label end = new Label();
    code.visitTryCatchBlock(start, end, handler, null);
    code.visitLabel(start);
    emitCall();
    code.visitLabel(end);
    releaseHandles(mark);
    code.visitInsn(LRETURN);

    code.visitLabel(handler);
    Object[] locals = new Object[4 + directCount(signature.count())];
    Arrays.fill(locals, LONG);
    locals[0] = TOP;
    locals[1] = GUEST_THREAD;
    locals[locals.length - 1] = INTEGER;
    code.visitFrame(F_FULL, locals.length, locals, 1, new Object[] {"java/lang/Throwable"});
    releaseHandles(mark);
    code.visitInsn(ATHROW);
  }

  private void releaseHandles(int mark) {
    code.visitVarInsn(ALOAD, THREAD);
    code.visitVarInsn(ILOAD, mark);
    code.visitMethodInsn(INVOKEVIRTUAL, GUEST_THREAD, "releaseHandles", "(I)V", false);
  }

  /** Leaves the result on the stack as a {@code long}. */
  private void emitCall() {
    Class<?>[] types = target.getParameterTypes();
    int first = takesThread(target) ? 1 : 0;
    if (first == 1) code.visitVarInsn(ALOAD, THREAD);
    for (int i = first; i < types.length; i++) {
      loadArgument(code, i - first, signature.argument(i - first));
      if (types[i].isPrimitive()) continue;
      boolean nullable = types[i] != Handle.class && NullableParameters.has(target, i);
      convert((nullable ? "toNullable" : "to") + types[i].getSimpleName(), int.class, types[i]);
    }
    code.visitMethodInsn(
        INVOKESTATIC,
        Type.getInternalName(target.getDeclaringClass()),
        target.getName(),
        Type.getMethodDescriptor(target),
        false);
    if (!target.getReturnType().isPrimitive())
      convert("toGuest", target.getReturnType(), int.class);
    toBits(code, signature.result());
  }

  private void convert(String name, Class<?> from, Class<?> to) {
    code.visitVarInsn(ALOAD, THREAD);
    code.visitMethodInsn(
        INVOKESTATIC,
        NATIVE_CODE,
        name,
        "(" + from.descriptorString() + "L" + GUEST_THREAD + ";)" + to.descriptorString(),
        false);
  }
}
