package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.runtime.Handle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something that has happened, with what the filters of requests look at. */
final class Event {
  final EventKind kind;

  /** Null if no thread of the program's has caused the event. */
  final @Nullable DebuggedThread thread;

  /** Writes what follows the thread in a packet. */
  Consumer<PacketWriter> details = _ -> {};

  /** The class that class filters go by. */
  @Nullable VmClass type;

  @Nullable Location location;

  /** The receiver of the running method, or the object whose field is accessed. */
  @Nullable Handle instance;

  @Nullable VmField field;
  @Nullable VmClass exception;
  boolean isCaught;

  Event(EventKind kind, @Nullable DebuggedThread thread) {
    this.kind = kind;
    this.thread = thread;
  }

  /** An event in a frame. Its packet has the location, and then the details. */
  static Event in(
      Frame frame, EventKind kind, DebuggedThread thread, Consumer<PacketWriter> details) {
    Event event = new Event(kind, thread);
    event.location = frame.location();
    event.type = frame.method().holder();
    event.instance = frame.receiver();
    event.details =
        out -> {
          out.location(frame.location());
          details.accept(out);
        };
    return event;
  }
}
