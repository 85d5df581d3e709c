package dev.belljar.vm.debug;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.swap.CodeText;
import java.lang.reflect.Modifier;
import java.util.Objects;

/**
 * A place in a method, as a debugger counts.
 *
 * @param bci an offset into the class file's code, or -1 in a native method
 */
record Location(VmMethod method, int bci) {
  /** The instructions with which decoding makes a synchronized method take its lock. */
  private static final int LOCKING_LENGTH = 4;

  static Location of(Position position) {
    // A debugger expects an offset in each method that has code, though a native may stand in.
    boolean hasCode = position.method().info().code() != null;
    return new Location(position.method(), hasCode ? Math.max(0, position.bci()) : position.bci());
  }

  /** The pc of the method's first own instruction. */
  static int entryOf(VmMethod method) {
    boolean locks =
        Modifier.isSynchronized(method.accessFlags()) && !method.name().equals("<clinit>");
    return locks ? LOCKING_LENGTH : 0;
  }

  /** Whether an instruction of the class file starts at this pc. Decoding adds others. */
  static boolean startsAt(VmMethod method, int pc) {
    int bci = method.body().bci(pc);
    return bci == 0 ? pc == entryOf(method) : bci != method.body().bci(pc - 1);
  }

  /** The instruction's opcode in the class file. */
  int opcode() {
    return Objects.requireNonNull(method.info().code()).code()[bci] & 0xff;
  }

  /** The source line, or -1. */
  int line() {
    CodeAttribute code = method.info().code();
    return code == null ? -1 : code.lineAt(bci);
  }

  /** Whether a hot swap has removed the method, or has given it other code. */
  boolean isObsolete() {
    VmClass holder = method.holder();
    if (holder.current() == method.source()) return false;
    VmMethod latest = holder.declaredMethod(method.name(), method.descriptor());
    return latest == null || !CodeText.areEquivalent(method, latest);
  }

  /** Whether the location is in this method, or in a version of it that has the same code. */
  boolean isIn(VmMethod other) {
    return other == method
        || (other.holder() == method.holder()
            && other.slot() == method.slot()
            && CodeText.areEquivalent(method, other));
  }
}
