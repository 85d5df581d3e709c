package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Refuses the edits that objects which exist already would never get, so that no swap is in vain.
 */
final class LostEdits {
  /**
   * {@code new}, {@code dup}, the name and the ordinal come before an enum constant's arguments.
   */
  private static final int BEFORE_ARGUMENTS = 4;

  private LostEdits() {}

  static void check(GuestThread thread, VmClass type, ClassFile after) {
    if (!Initialization.isDone(thread, type)) return;
    ClassFile before = type.current().file();
    boolean isEnum = (before.accessFlags() & ACC_ENUM) != 0;
    for (FieldInfo field : after.fields()) {
      if ((field.accessFlags() & ACC_STATIC) != 0
          || type.declaredField(field.name(), field.descriptor()) != null) continue;
      if (isEnum) throw restart(type, "its constants would have no value for " + field.name());
      if ((field.accessFlags() & ACC_SYNTHETIC) != 0 && Instances.exist(thread, type))
        throw restart(type, "its objects were made without the hidden field " + field.name());
    }
    if (isEnum) checkConstants(type, before, after);
  }

  private static void checkConstants(VmClass type, ClassFile before, ClassFile after) {
    for (MethodInfo old : before.methods()) {
      for (MethodInfo edited : after.methods()) {
        if (!old.name().equals(edited.name()) || !old.descriptor().equals(edited.descriptor()))
          continue;
        if (old.name().equals("<init>")
            && !CodeText.of(before, old).equals(CodeText.of(after, edited)))
          throw restart(type, "its constants were made by the old constructor");
        if (old.name().equals("<clinit>"))
          checkInitializer(type, Initializer.of(before, old), Initializer.of(after, edited));
      }
    }
  }

  private static void checkInitializer(VmClass type, Initializer before, Initializer after) {
    for (var constant : before.arguments.entrySet())
      if (!after
          .arguments
          .getOrDefault(constant.getKey(), constant.getValue())
          .equals(constant.getValue()))
        throw restart(type, "its constant " + constant.getKey() + " has its old arguments");
    if (before.listsValues && !before.arguments.keySet().containsAll(after.arguments.keySet()))
      throw restart(type, "its static initialiser has gone through the old values()");
  }

  /**
   * What an enum's static initialiser does.
   *
   * @param arguments for each constant, the code that computes them
   */
  private record Initializer(Map<String, String> arguments, boolean listsValues) {
    static Initializer of(ClassFile file, MethodInfo method) {
      Map<String, String> arguments = new HashMap<>();
      boolean listsValues = false;
      try {
        MethodBody body = CodeText.decode(file, method);
        List<String> constants = Enums.constantsOf(file);
        for (int start = 0, pc = 0; pc < body.length(); pc++) {
          int opcode = body.opcode(pc);
          if (opcode != PUTSTATIC && opcode != INVOKESTATIC) continue;
          int member = body.poolIndex(pc);
          if (!file.pool().className(file.pool().memberClassIndex(member)).equals(file.name()))
            continue;
          String name = file.pool().memberName(member);
          listsValues |= opcode == INVOKESTATIC && name.equals("values");
          if (opcode != PUTSTATIC) continue;
          // The call of the constructor is left out, since a constant may gain or lose a body.
          if (constants.contains(name))
            arguments.put(name, CodeText.of(file, body, start + BEFORE_ARGUMENTS, pc - 1));
          start = pc + 1;
        }
      } catch (RuntimeException malformed) {
        // Verification is going to reject it.
      }
      return new Initializer(arguments, listsValues);
    }
  }

  private static Refusal restart(VmClass type, String reason) {
    return new Refusal(type.name(), reason + ", so a restart is needed");
  }
}
