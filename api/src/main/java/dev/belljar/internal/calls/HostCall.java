package dev.belljar.internal.calls;

import dev.belljar.internal.calls.Contract.Operation;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.Frames;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code of a guest's method that calls the host. It may be shared through a snapshot, so it
 * holds no isolate.
 */
final class HostCall extends Code {

  private record Reply(@Nullable Object value, @Nullable Throwable thrown) {}

  private final Contract contract;
  private final Operation operation;

  HostCall(VmMethod method, Contract contract, Operation operation) {
    super(method);
    this.contract = contract;
    this.operation = operation;
  }

  @Override
  public long enter(ThreadContext context, long fp) {
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.enterVm(fp + Frames.NATIVE_SIZE)) {
      // First, because the frame's marker goes where the arguments lie.
      Handle receiver = thread.handle(Raw.getInt(fp));
      List<Object> arguments = new ArrayList<>();
      long pointer = fp + Frames.SLOT;
      for (Slot slot : operation.parameters()) {
        long bits = slot.kind().isWide() ? Raw.getLong(pointer) : Raw.getInt(pointer);
        arguments.add(slot.copier() == null ? (Object) bits : thread.handle((int) bits));
        pointer += (long) slot.kind().slots() * Frames.SLOT;
      }
      Raw.putLong(fp + Frames.NATIVE_SIZE - Frames.MARKER_SIZE, Frames.nativeMarker(method));
      try {
        return call(thread, receiver, arguments);
      } catch (Refusal refusal) {
        throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, refusal.getMessage());
      }
    }
  }

  private long call(GuestThread thread, Handle receiver, List<Object> arguments) {
    Bridge bridge = Bridge.of(thread.isolate());
    Object target = bridge == null ? null : bridge.hostHandles().unwrap(receiver, contract);
    if (bridge == null || target == null)
      throw thread.raise(
          "java/lang/IllegalStateException",
          "This object of the host's was not given to this isolate");
    Transfer transfer = new Transfer(thread, bridge, bridge.limits());
    @Nullable Object[] values = new Object[arguments.size()];
    for (int i = 0; i < values.length; i++)
      values[i] =
          transfer.toHost(
              operation.parameters().get(i),
              arguments.get(i) instanceof Handle handle ? handle.ref() : (Long) arguments.get(i));
    Reply reply = Callers.of(thread.isolate()).callOut(thread, () -> invoke(target, values));
    if (reply.thrown() != null) throw raise(thread, reply.thrown());
    return transfer.toGuest(operation.result(), reply.value());
  }

  private Reply invoke(Object target, @Nullable Object[] values) {
    try {
      return new Reply(operation.method().invoke(target, values), null);
    } catch (InvocationTargetException e) {
      return new Reply(null, e.getCause());
    } catch (IllegalAccessException e) {
      return new Reply(null, e);
    }
  }

  private static GuestException raise(GuestThread thread, Throwable thrown) {
    if (thrown instanceof Error error) throw error;
    if (thrown instanceof InterruptedException) thread.noteInterrupt();
    return thread.raise(ThrowableCopier.copy(thread, thrown));
  }
}
