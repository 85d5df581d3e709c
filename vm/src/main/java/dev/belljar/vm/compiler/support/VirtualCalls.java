package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The calls whose callee may get other code, which is any but a native.
 *
 * <p>If compiled code made such a call itself, the host would speculate on the one class of {@link
 * Code} that it had seen there. When the callee got a new version, the caller would run in the
 * host's interpreter, fifty times slower, until the optimising compiler had done all of it again.
 * All callers share the type profile of these methods, so the host uses an inline cache instead.
 */
public final class VirtualCalls {
  private static final int DECOY_ROUNDS = 64;

  /** Three classes, which is one more than the host's profile of a call has room for. */
  private static final Code[] DECOYS = {
    new Decoy() {}, new Decoy() {}, new Decoy() {},
  };

  /** After so many compilations real callees have done the same, for the whole host. */
  private static final AtomicInteger BLURRINGS_LEFT = new AtomicInteger(32);

  private VirtualCalls() {}

  /**
   * Shows the host many classes at each call. A program's first hot methods may have met only one
   * or two, and the host would speculate on those after all.
   */
  @SuppressWarnings("NullAway") // A decoy needs no thread.
  public static void blurProfiles() {
    if (BLURRINGS_LEFT.get() <= 0) return;
    BLURRINGS_LEFT.decrementAndGet();
    for (int round = 0; round < DECOY_ROUNDS; round++) {
      for (Code decoy : DECOYS) {
        call(decoy, null, 0);
        call(decoy, null, 0, 0);
        call(decoy, null, 0, 0, 0);
        call(decoy, null, 0, 0, 0, 0);
        call(decoy, null, 0, 0, 0, 0, 0);
        call(decoy, null, 0, 0, 0, 0, 0, 0);
        call(decoy, null, 0, 0, 0, 0, 0, 0, 0);
      }
    }
  }

  public static long call(Code code, ThreadContext thread, long fp) {
    return code.call0(thread, fp);
  }

  public static long call(Code code, ThreadContext thread, long fp, long a) {
    return code.call1(thread, fp, a);
  }

  public static long call(Code code, ThreadContext thread, long fp, long a, long b) {
    return code.call2(thread, fp, a, b);
  }

  public static long call(Code code, ThreadContext thread, long fp, long a, long b, long c) {
    return code.call3(thread, fp, a, b, c);
  }

  public static long call(
      Code code, ThreadContext thread, long fp, long a, long b, long c, long d) {
    return code.call4(thread, fp, a, b, c, d);
  }

  public static long call(
      Code code, ThreadContext thread, long fp, long a, long b, long c, long d, long e) {
    return code.call5(thread, fp, a, b, c, d, e);
  }

  public static long call(
      Code code, ThreadContext thread, long fp, long a, long b, long c, long d, long e, long f) {
    return code.call6(thread, fp, a, b, c, d, e, f);
  }

  private abstract static class Decoy extends Code {
    @SuppressWarnings("NullAway") // A decoy stands for no method.
    Decoy() {
      super(null);
    }

    @Override
    public long call0(ThreadContext thread, long fp) {
      return 0;
    }

    @Override
    public long call1(ThreadContext thread, long fp, long a) {
      return 0;
    }

    @Override
    public long call2(ThreadContext thread, long fp, long a, long b) {
      return 0;
    }

    @Override
    public long call3(ThreadContext thread, long fp, long a, long b, long c) {
      return 0;
    }

    @Override
    public long call4(ThreadContext thread, long fp, long a, long b, long c, long d) {
      return 0;
    }

    @Override
    public long call5(ThreadContext thread, long fp, long a, long b, long c, long d, long e) {
      return 0;
    }

    @Override
    public long call6(
        ThreadContext thread, long fp, long a, long b, long c, long d, long e, long f) {
      return 0;
    }
  }
}
