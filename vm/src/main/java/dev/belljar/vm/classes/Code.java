package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Raw;

/**
 * One way to run a method: interpreted, compiled or native.
 *
 * <p>Every argument and result travels as a {@code long}: an {@code int} or a reference in its low
 * half, floating point as its bits. So seven methods cover all signatures, with no boxing and no
 * arrays. {@code fp} points to the start of the callee's frame on the thread's stack.
 *
 * <p>A subclass overrides either {@link #enter} or the {@code call} method for its number of
 * arguments; the other is derived here.
 */
public abstract class Code {
  public static final int MAX_DIRECT_ARGUMENTS = 6;

  private static final int SLOT = 4;

  /** Not final, because generated subclasses are allocated without a constructor. */
  protected VmMethod method;

  protected Code(VmMethod method) {
    this.method = method;
  }

  public final VmMethod method() {
    return method;
  }

  /**
   * Makes an instance of a generated subclass. Calling a constructor reflectively would cost more
   * than the class.
   */
  public static Code allocate(Class<?> generated, VmMethod method) {
    try {
      Code code = (Code) Raw.UNSAFE.allocateInstance(generated);
      code.method = method;
      Raw.UNSAFE.storeStoreFence();
      return code;
    } catch (InstantiationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Runs the method on arguments that lie at {@code fp}, as they would in its local variables. */
  public long enter(ThreadContext thread, long fp) {
    Signature signature = method.signature();
    long[] values = thread.argumentsFor(signature.count());
    long slot = fp;
    for (int i = 0; i < signature.count(); i++) {
      boolean wide = signature.argument(i).isWide();
      values[i] = wide ? Raw.getLong(slot) : Raw.getInt(slot);
      slot += wide ? 2 * SLOT : SLOT;
    }
    return callWith(thread, fp, values);
  }

  /**
   * Runs the method on arguments in {@code thread.extraArguments}, which is given as {@code
   * values}.
   */
  public final long callWith(ThreadContext thread, long fp, long[] values) {
    return switch (method.signature().count()) {
      case 0 -> call0(thread, fp);
      case 1 -> call1(thread, fp, values[0]);
      case 2 -> call2(thread, fp, values[0], values[1]);
      case 3 -> call3(thread, fp, values[0], values[1], values[2]);
      case 4 -> call4(thread, fp, values[0], values[1], values[2], values[3]);
      case 5 -> call5(thread, fp, values[0], values[1], values[2], values[3], values[4]);
      default ->
          call6(thread, fp, values[0], values[1], values[2], values[3], values[4], values[5]);
    };
  }

  public long call0(ThreadContext thread, long fp) {
    return enterWith(thread, fp, 0, 0, 0, 0, 0, 0, 0);
  }

  public long call1(ThreadContext thread, long fp, long a) {
    return enterWith(thread, fp, 1, a, 0, 0, 0, 0, 0);
  }

  public long call2(ThreadContext thread, long fp, long a, long b) {
    return enterWith(thread, fp, 2, a, b, 0, 0, 0, 0);
  }

  public long call3(ThreadContext thread, long fp, long a, long b, long c) {
    return enterWith(thread, fp, 3, a, b, c, 0, 0, 0);
  }

  public long call4(ThreadContext thread, long fp, long a, long b, long c, long d) {
    return enterWith(thread, fp, 4, a, b, c, d, 0, 0);
  }

  public long call5(ThreadContext thread, long fp, long a, long b, long c, long d, long e) {
    return enterWith(thread, fp, 5, a, b, c, d, e, 0);
  }

  /**
   * Also takes calls with more arguments: argument {@code i} is then {@code
   * thread.extraArguments[i]}.
   */
  public long call6(ThreadContext thread, long fp, long a, long b, long c, long d, long e, long f) {
    return enterWith(thread, fp, 6, a, b, c, d, e, f);
  }

  private long enterWith(
      ThreadContext thread, long fp, int count, long a, long b, long c, long d, long e, long f) {
    Signature signature = method.signature();
    if (signature.slots() == count && signature.isNarrow()) {
      // Any frame has room for all six, and a loop would cost more than the needless stores.
      Raw.putInt(fp, (int) a);
      Raw.putInt(fp + SLOT, (int) b);
      Raw.putInt(fp + 2 * SLOT, (int) c);
      Raw.putInt(fp + 3 * SLOT, (int) d);
      Raw.putInt(fp + 4 * SLOT, (int) e);
      Raw.putInt(fp + 5 * SLOT, (int) f);
    } else {
      storeArguments(thread, fp, count, a, b, c, d, e, f);
    }
    return enter(thread, fp);
  }

  private void storeArguments(
      ThreadContext thread, long fp, int count, long a, long b, long c, long d, long e, long f) {
    Signature signature = method.signature();
    // Only a forged method handle can get this wrong.
    if (Math.min(signature.count(), MAX_DIRECT_ARGUMENTS) != count)
      throw new CorruptGuestError(method + " was called with " + count + " arguments");
    long[] values = thread.argumentsFor(signature.count());
    values[0] = a;
    values[1] = b;
    values[2] = c;
    values[3] = d;
    values[4] = e;
    values[5] = f;
    long slot = fp;
    for (int i = 0; i < signature.count(); i++) {
      if (signature.argument(i).isWide()) {
        Raw.putLong(slot, values[i]);
        slot += 2 * SLOT;
      } else {
        Raw.putInt(slot, (int) values[i]);
        slot += SLOT;
      }
    }
  }

  /** Runs the latest version of its method, for those who hold on to one that has been replaced. */
  static final class Forwarding extends Code {
    Forwarding(VmMethod method) {
      super(method);
    }

    @Override
    public long enter(ThreadContext thread, long fp) {
      return method.latest().code.enter(thread, fp);
    }
  }

  /** The code of a method that has never been called. */
  public static final class Unprepared extends Code {
    Unprepared(VmMethod method) {
      super(method);
    }

    @Override
    public long enter(ThreadContext thread, long fp) {
      return thread.prepare(method).enter(thread, fp);
    }
  }
}
