package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classfile.LocalVariable;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import java.util.Objects;

/** JDWP's command set StackFrame. */
final class FrameCommands {
  private FrameCommands() {}

  /**
   * @param height 1 for the thread's oldest frame
   */
  static long idOf(DebuggedThread thread, int height) {
    return (long) thread.frameGeneration.get() << 32 | height;
  }

  /** The frames of a suspended thread, the newest first. The world must be stopped. */
  static List<Frame> framesOf(Command command, DebuggedThread thread) {
    GuestThread current = command.thread();
    ErrorCode.INVALID_THREAD.unless(
        current.isolate().threads().find(thread.guest.id()) == thread.guest);
    ErrorCode.THREAD_NOT_SUSPENDED.unless(thread.suspendCount > 0);
    return Frame.of(current, thread, Integer.MAX_VALUE);
  }

  static void execute(Command command, int number) {
    DebuggedThread thread = command.in().thread();
    long id = command.in().readLong();
    int pops = 0;
    try (var _ = command.stopTheWorld()) {
      List<Frame> frames = framesOf(command, thread);
      int height = (int) id;
      ErrorCode.INVALID_FRAMEID.unless(
          height > 0 && height <= frames.size() && id == idOf(thread, height));
      int depth = frames.size() - height;
      switch (number) {
        case 1 -> getValues(command, frames.get(depth));
        case 2 -> setValues(command, frames.get(depth));
        case 3 -> command.out().taggedObject(frames.get(depth).receiver().ref());
        case 4 -> checkPoppable(frames, pops = depth + 1);
        default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
      }
    }
    for (int i = 0; i < pops; i++) thread.pop(command.thread());
  }

  private static void getValues(Command command, Frame frame) {
    int count = command.in().count();
    command.out().writeInt(count);
    for (int i = 0; i < count; i++) {
      int slot = command.in().readInt();
      Kind kind = command.in().tag();
      checkSlot(frame, slot, kind);
      command.out().value(kind, frame.get(slot));
    }
  }

  private static void setValues(Command command, Frame frame) {
    for (int left = command.in().count(); left > 0; left--) {
      int slot = command.in().readInt();
      Value value = command.in().value();
      checkSlot(frame, slot, value.kind);
      // Only the table of local variables tells what class the code expects of a reference.
      ErrorCode.TYPE_MISMATCH.unless(
          value.kind != Kind.REFERENCE || value.fits(command.thread(), descriptorOf(frame, slot)));
      frame.set(slot, value);
    }
  }

  private static void checkSlot(Frame frame, int slot, Kind kind) {
    ErrorCode.OPAQUE_FRAME.unless(frame.isOpen());
    ErrorCode.INVALID_SLOT.unless(frame.kindOf(slot) != Kind.VOID);
    ErrorCode.TYPE_MISMATCH.unless(frame.kindOf(slot) == kind.onStack());
  }

  private static String descriptorOf(Frame frame, int slot) {
    int bci = frame.location().bci();
    for (LocalVariable each : Objects.requireNonNull(frame.method().info().code()).localVariables())
      if (each.slot() == slot && bci >= each.startPc() && bci < each.startPc() + each.length())
        return each.descriptor();
    throw ErrorCode.INVALID_SLOT.failure();
  }

  /** Each caller must be able to repeat its call with the callee's arguments. */
  private static void checkPoppable(List<Frame> frames, int count) {
    ErrorCode.NO_MORE_FRAMES.unless(count < frames.size());
    for (int depth = 0; depth < count; depth++) {
      Frame callee = frames.get(depth);
      Frame caller = frames.get(depth + 1);
      ErrorCode.OPAQUE_FRAME.unless(callee.isOpen() && caller.isOpen() && !caller.callsThroughVm);
      Signature call = caller.method().body().callSignature(caller.pc());
      ErrorCode.OPAQUE_FRAME.unless(call.slots() <= callee.method().signature().slots());
    }
  }
}
