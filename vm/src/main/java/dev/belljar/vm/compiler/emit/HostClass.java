package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.passes.LocalAllocation;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.support.VirtualCalls;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;

/**
 * The host class for one graph: a {@link Code} with one method, and a static final field for each
 * host object that the method uses. It is hidden, so the host unloads it with the guest's class.
 *
 * @param codeSize the bytes of the method
 */
public record HostClass(
    VmMethod method, boolean whole, byte[] bytes, List<Object> constants, int codeSize) {
  /** How the name of every emitted class starts. The host's flag files name it too. */
  public static final String NAME_PREFIX =
      HostClass.class.getPackageName().replace('.', '/') + "/Guest$";

  /** Returns null if the method or its frame would be too large. */
  public static @Nullable HostClass write(Graph graph, LocalAllocation allocation, Spills spills) {
    return write(graph, allocation, spills, false);
  }

  private static @Nullable HostClass write(
      Graph graph, LocalAllocation allocation, Spills spills, boolean farJumps) {
    VmMethod method = graph.root.method();
    String name = NAME_PREFIX + readableName(method);
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V21, ACC_FINAL, name, null, CallEmitter.CODE, null);
    boolean whole = graph.osrPc == Graph.NOT_OSR;
    int arguments = whole ? method.signature().count() : 0;
    Assembler code =
        new Assembler(
            writer.visitMethod(
                ACC_PUBLIC,
                whole ? CallEmitter.callName(arguments) : "enter",
                CallEmitter.callDescriptor(arguments),
                null,
                null),
            name,
            farJumps);
    MethodEmitter emitter = new MethodEmitter(graph, allocation, spills, code, arguments);
    if (!emitter.fits()) return null;
    int codeSize = emitter.emit().getOffset();
    if (codeSize > Character.MAX_VALUE || (codeSize > HugeMethods.LIMIT && !HugeMethods.allow()))
      return null;
    if (codeSize > Short.MAX_VALUE && !farJumps) return write(graph, allocation, spills, true);
    writeConstants(writer, name, code.constants());
    return new HostClass(method, whole, writer.toByteArray(), code.constants(), codeSize);
  }

  /**
   * A name for the host's profilers. Nothing of a guest's name but letters and digits gets through.
   */
  private static String readableName(VmMethod method) {
    String full = method.holder().name() + "$" + method.name();
    StringBuilder name = new StringBuilder();
    for (int i = Math.max(full.lastIndexOf('/') + 1, full.length() - 100); i < full.length(); i++) {
      name.append(
          Character.isJavaIdentifierPart(full.charAt(i))
                  && full.charAt(i) > ' '
                  && full.charAt(i) < 0x7f
              ? full.charAt(i)
              : '_');
    }
    return name.toString();
  }

  private static void writeConstants(ClassWriter writer, String className, List<Object> constants) {
    if (constants.isEmpty()) return;
    Assembler code =
        new Assembler(
            writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null), className, false);
    String lookup = "Ljava/lang/invoke/MethodHandles$Lookup;";
    code.visitMethodInsn(
        INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + lookup, false);
    code.visitLdcInsn("_");
    code.visitLdcInsn(Type.getType(Object[].class));
    code.visitMethodInsn(
        INVOKESTATIC,
        "java/lang/invoke/MethodHandles",
        "classData",
        "(" + lookup + "Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;",
        false);
    code.visitTypeInsn(CHECKCAST, "[Ljava/lang/Object;");
    for (int i = 0; i < constants.size(); i++) {
      String descriptor = Assembler.fieldDescriptor(constants.get(i));
      writer.visitField(ACC_STATIC | ACC_FINAL, Assembler.fieldName(i), descriptor, null, null);
      code.visitInsn(DUP);
      code.pushInt(i);
      code.visitInsn(AALOAD);
      code.visitTypeInsn(CHECKCAST, Type.getInternalName(constants.get(i).getClass()));
      code.visitFieldInsn(PUTSTATIC, className, Assembler.fieldName(i), descriptor);
    }
    code.visitInsn(RETURN);
    code.visitMaxs(3, 0);
  }

  public Code load() {
    try {
      return Code.allocate(
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(bytes, constants.toArray(), true)
              .lookupClass(),
          method);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Waits for the host to compile what {@link #load} gave. */
  public void awaitMachineCode(Code loaded) {
    VirtualCalls.blurProfiles();
    Probe.awaitMachineCode(loaded, whole ? method.signature().count() : Probe.OSR_ENTRY, codeSize);
  }
}
