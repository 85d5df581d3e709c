package dev.belljar.vm.recording;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.stack.StackCursor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;

/** Tells from a thread's stack why it is loading a class. */
final class LoadReasons {
  private static final int MAX_FRAMES = 128;

  /** Code that loads classes for others. */
  private static final List<String> GO_BETWEENS =
      List.of(
          "java/lang/Class",
          "java/lang/System$",
          "java/lang/invoke/",
          "java/lang/reflect/",
          "java/util/ServiceLoader",
          "jdk/internal/loader/",
          "jdk/internal/reflect/",
          "sun/invoke/");

  /**
   * @param place the frame that caused the load, or the empty string
   */
  record Reason(String what, String place) {}

  private record Demand(String name, IsolateListener.Need need, String by) {}

  private final Map<GuestThread, Demand> demands = new ConcurrentHashMap<>();

  Region needs(GuestThread thread, String name, IsolateListener.Need need, String by) {
    Demand outer = demands.put(thread, new Demand(name, need, by));
    return () -> demands.compute(thread, (_, _) -> outer);
  }

  Reason of(GuestThread thread, VmClass type) {
    Reason reason = fromStack(thread);
    Demand demand = demands.get(thread);
    if (demand == null || !demand.name.equals(type.name())) return reason;
    String role = demand.need == IsolateListener.Need.SUPERTYPE ? "supertype of " : "verifying ";
    return new Reason(Names.cut(role + demand.by.replace('/', '.')), reason.place);
  }

  /**
   * Passes over the loaders at work, to an instruction that needs the class or a call that asks for
   * it.
   */
  private static Reason fromStack(GuestThread thread) {
    StackCursor cursor = new StackCursor(thread);
    VmMethod callee = null;
    for (int depth = 0; depth < MAX_FRAMES; depth++) {
      Position frame = cursor.next();
      if (frame == null) break;
      VmMethod method = frame.method();
      if (frame.pc() != Position.NATIVE && !method.isHidden()) {
        if (callee == null || !calls(frame, callee))
          return new Reason(Names.cut(instructionAt(frame)), Names.of(frame));
        if (!isGoBetween(thread, method.holder()))
          return new Reason(callee.isHidden() ? callOf(frame) : callTo(callee), Names.of(frame));
      }
      callee = method;
    }
    return new Reason(callee == null ? "the VM" : callTo(callee), "");
  }

  private static boolean calls(Position frame, VmMethod callee) {
    MethodBody body = frame.method().body();
    int opcode = body.opcode(frame.pc());
    return opcode >= Opcodes.INVOKEVIRTUAL
        && opcode <= Opcodes.INVOKEINTERFACE
        && (callee.isHidden()
            || body.pool().memberName(body.poolIndex(frame.pc())).equals(callee.name()));
  }

  private static boolean isGoBetween(GuestThread thread, VmClass type) {
    if (type.isSubtypeOf(thread.jdkClass("java/lang/ClassLoader"))) return true;
    for (String prefix : GO_BETWEENS) if (type.name().startsWith(prefix)) return true;
    return false;
  }

  private static String instructionAt(Position frame) {
    return switch (frame.method().body().opcode(frame.pc())) {
      case Opcodes.NEW -> "new " + classAt(frame);
      case Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY -> "new array of " + classAt(frame);
      case Opcodes.CHECKCAST -> "cast to " + classAt(frame);
      case Opcodes.INSTANCEOF -> "instanceof " + classAt(frame);
      case Opcodes.LDC -> "constant";
      case Opcodes.INVOKEDYNAMIC -> "linking an invokedynamic";
      case Opcodes.GETSTATIC, Opcodes.PUTSTATIC, Opcodes.GETFIELD, Opcodes.PUTFIELD ->
          "field " + memberAt(frame);
      case Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKESPECIAL,
          Opcodes.INVOKESTATIC,
          Opcodes.INVOKEINTERFACE ->
          callOf(frame);
      default -> "an exception or its handler";
    };
  }

  private static String callTo(VmMethod method) {
    return Names.cut("call to " + simple(method.holder().name()) + "." + method.name());
  }

  private static String callOf(Position frame) {
    return Names.cut("call to " + memberAt(frame));
  }

  private static String classAt(Position frame) {
    MethodBody body = frame.method().body();
    return simple(body.pool().className(body.poolIndex(frame.pc())));
  }

  private static String memberAt(Position frame) {
    ConstantPool pool = frame.method().body().pool();
    int index = frame.method().body().poolIndex(frame.pc());
    return simple(pool.className(pool.memberClassIndex(index))) + "." + pool.memberName(index);
  }

  private static String simple(String className) {
    String name =
        className.startsWith("[") ? Descriptors.javaName(className) : className.replace('/', '.');
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
