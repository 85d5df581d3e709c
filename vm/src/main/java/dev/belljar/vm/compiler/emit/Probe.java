package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.LRETURN;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.memory.Raw;
import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Gets the host to compile emitted code before any guest runs it. The host's interpreter would be
 * several times slower than ours, since each use of {@code Unsafe} is a native call there.
 *
 * <p>Called with no thread, emitted code only returns {@link #CLOCK}. Such calls count towards the
 * host's threshold. They also show when it has finished: the host's interpreter reads the field,
 * but its compilers take it for a constant, so compiled code returns a time that has passed.
 */
public final class Probe {
  /**
   * {@link #isCompiled} advances this through {@code Unsafe}. Its initialiser is no constant
   * expression, or javac would fold it too.
   */
  static final long CLOCK = Long.valueOf(1);

  private static final long CLOCK_OFFSET = Raw.UNSAFE.staticFieldOffset(clockField());

  /** The host looks at a method's count only now and then: by default, at every 128th call. */
  private static final int CALLS = 256;

  private static final long PAUSE_NANOS = 250_000;

  /**
   * The wait is bounded, because the host may have no compiler, or no room for code. It compiles a
   * byte in some 2 microseconds.
   */
  private static final int BYTES_PER_PAUSE = 16;

  private static final int MIN_PAUSES = 200;

  /** Stands for OSR code, in place of a number of arguments. */
  static final int OSR_ENTRY = -1;

  private Probe() {}

  private static Field clockField() {
    try {
      return Probe.class.getDeclaredField("CLOCK");
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Emits the test for a probe. It comes first in the method, and sets no local. */
  static void emit(Assembler code) {
    Label hasThread = new Label();
    code.pushThread();
    code.jumpNear(IFNONNULL, hasThread);
    code.visitFieldInsn(GETSTATIC, Type.getInternalName(Probe.class), "CLOCK", "J");
    code.visitInsn(LRETURN);
    code.visitLabel(hasThread);
    code.visitFrame(F_SAME, 0, null, 0, null);
  }

  /** Returns once the host has compiled the code, or has had ample time to. */
  static void awaitMachineCode(Code code, int arguments, int codeSize) {
    for (int i = 0; i < CALLS; i++) if (isCompiled(code, arguments)) return;
    for (int i = 0; i < MIN_PAUSES + codeSize / BYTES_PER_PAUSE; i++) {
      LockSupport.parkNanos(PAUSE_NANOS);
      if (isCompiled(code, arguments)) return;
    }
  }

  private static boolean isCompiled(Code code, int arguments) {
    long now = Raw.UNSAFE.getAndAddLong(Probe.class, CLOCK_OFFSET, 1) + 1;
    return call(code, arguments) < now;
  }

  @SuppressWarnings("NullAway") // Having no thread is what makes the call a probe.
  private static long call(Code code, int arguments) {
    return switch (arguments) {
      case OSR_ENTRY -> code.enter(null, 0);
      case 0 -> code.call0(null, 0);
      case 1 -> code.call1(null, 0, 0);
      case 2 -> code.call2(null, 0, 0, 0);
      case 3 -> code.call3(null, 0, 0, 0, 0);
      case 4 -> code.call4(null, 0, 0, 0, 0, 0);
      case 5 -> code.call5(null, 0, 0, 0, 0, 0, 0);
      default -> code.call6(null, 0, 0, 0, 0, 0, 0, 0);
    };
  }
}
