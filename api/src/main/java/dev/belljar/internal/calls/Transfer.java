package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import org.jspecify.annotations.Nullable;

/** The crossing of one call's values, with what is left of the limits on their size and depth. */
final class Transfer {
  /** What each object is counted as, beside its content. */
  private static final int OBJECT_SIZE = 48;

  final GuestThread thread;
  final Bridge bridge;
  final CallLimits limits;
  private long size;
  private int depth;

  // The rows of a list or a chunk all ask for the same class and link.
  private @Nullable Class<?> lastType;
  private @Nullable VmClass lastClass;
  RecordCopier.@Nullable Link lastLink;

  Transfer(GuestThread thread, Bridge bridge, CallLimits limits) {
    this.limits = limits;
    this.thread = thread;
    this.bridge = bridge;
  }

  long toGuest(Slot slot, @Nullable Object value) {
    Copier copier = slot.copier();
    return copier == null ? Slot.bitsOf(value) : toGuest(copier, value);
  }

  @Ref
  int toGuest(Copier copier, @Nullable Object value) {
    if (value == null) return 0;
    // Strings are the commonest parts of a row, and need neither a handle nor a virtual call.
    if (copier == SimpleCopiers.TEXT && value instanceof String) {
      visit();
      return SimpleCopiers.TEXT.toGuest(this, value);
    }
    if (!copier.type().isInstance(value)) throw wrongType(copier, value.getClass().getName());
    int mark = thread.handleMark();
    visit();
    depth++;
    try {
      return copier.toGuest(this, value);
    } finally {
      ascend(mark);
    }
  }

  @Nullable Object toHost(Slot slot, long bits) {
    Copier copier = slot.copier();
    return copier == null ? Slot.box(slot.kind(), bits) : toHost(copier, (int) bits);
  }

  @Nullable Object toHost(Copier copier, @Ref int reference) {
    if (reference == 0) return null;
    if (copier == SimpleCopiers.TEXT && thread.classOf(reference) == thread.known().string) {
      String text = textAt(reference);
      visit();
      return text;
    }
    int mark = thread.handleMark();
    Handle value = thread.handle(reference);
    visit();
    depth++;
    try {
      VmClass declared = guestClass(copier.type());
      if (!value.isInstanceOf(declared)) throw wrongType(copier, value.type().binaryName());
      return copier.toHost(this, value);
    } finally {
      ascend(mark);
    }
  }

  /** Counts one object at the current depth. Objects may move. */
  private void visit() {
    if (depth >= limits.valueDepth())
      throw new Refusal(
          "A value is nested more deeply than the limit of "
              + limits.valueDepth()
              + " (Limits.valueDepth), or contains itself");
    charge(OBJECT_SIZE);
    thread.poll();
  }

  private void ascend(int handleMark) {
    depth--;
    thread.releaseHandles(handleMark);
  }

  /** Call it before allocating. An object counts each time that it is reached. */
  void charge(long bytes) {
    size += bytes;
    if (bytes < 0 || size > limits.valueSize())
      throw new Refusal(
          "The values of a call take more than the limit of "
              + limits.valueSize()
              + " bytes (Limits.valueSize)");
  }

  /** The bytes that have been charged so far. */
  long size() {
    return size;
  }

  String text(Handle string) {
    return textAt(string.nonNull());
  }

  private String textAt(@Ref int string) {
    int bytes = thread.memory.getInt(Layout.address(string) + thread.known().stringValue);
    int length = thread.memory.arrayLength(bytes);
    charge(2L * length);
    return Strings.readStart(thread, string, length);
  }

  VmClass guestClass(Class<?> type) {
    if (type == String.class) return thread.known().string;
    if (type == lastType && lastClass != null) return lastClass;
    lastClass = bridge.guestClass(thread, type);
    lastType = type;
    return lastClass;
  }

  private static Refusal wrongType(Copier copier, String actual) {
    return new Refusal(
        "Expected a value of type " + copier.type().getName() + ", but found a " + actual);
  }
}
