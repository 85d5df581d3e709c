package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;

/**
 * The calls whose callee may get other code, which is any but a native.
 *
 * <p>If compiled code made such a call itself, the host would speculate on the one class of {@link
 * Code} that it had seen there. When the callee got a new version, the caller would run in the
 * host's interpreter, fifty times slower, until the optimising compiler had done all of it again.
 * All callers share the type profile of these methods, so the host uses an inline cache instead.
 */
public final class VirtualCalls {
  private VirtualCalls() {}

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
}
