package dev.belljar.vm.debug;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;

/** A native method that tells the debugger of its exceptions, since its caller may be compiled. */
final class WatchedNative extends Code {
  private final Code code;

  WatchedNative(Code code) {
    super(code.method());
    this.code = code;
  }

  @Override
  public long enter(ThreadContext thread, long fp) {
    try {
      return code.enter(thread, fp);
    } catch (GuestException thrown) {
      throw report(thread, fp, thrown);
    }
  }

  @Override
  public long call1(ThreadContext thread, long fp, long a) {
    try {
      return code.call1(thread, fp, a);
    } catch (GuestException thrown) {
      throw report(thread, fp, thrown);
    }
  }

  @Override
  public long call2(ThreadContext thread, long fp, long a, long b) {
    try {
      return code.call2(thread, fp, a, b);
    } catch (GuestException thrown) {
      throw report(thread, fp, thrown);
    }
  }

  private GuestException report(ThreadContext context, long fp, GuestException thrown) {
    GuestThread guest = (GuestThread) context;
    if (!(guest.debugger instanceof DebuggedThread thread)) return thrown;
    Raw.putLong(fp + Frames.NATIVE_SIZE - Frames.MARKER_SIZE, Frames.nativeMarker(method));
    try (var _ = guest.enterVm(fp + Frames.NATIVE_SIZE)) {
      thread.leavingNative();
    }
    return thrown;
  }
}
