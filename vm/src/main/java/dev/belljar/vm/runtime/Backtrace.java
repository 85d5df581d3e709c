package dev.belljar.vm.runtime;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The frames that a throwable records. {@code Throwable.backtrace} is an {@code Object[]}: a {@code
 * long[]} with one entry for each frame, then the mirrors that keep those frames' classes loaded.
 */
public final class Backtrace {
  /** The most frames that a dump or an explanation shows of one thread. */
  public static final int MAX_DEPTH = IsolateOptions.DEFAULT_TRACE_DEPTH;

  private static final int PC_BITS = 24;
  private static final int NATIVE_LINE = -2;

  /** Set in the first entry when the throwable was made in a frame that the trace does not show. */
  private static final long AFTER_HIDDEN_FRAME = Long.MIN_VALUE;

  private Backtrace() {}

  /** Records the current stack, less the frames that are creating the throwable. */
  public static void fill(GuestThread thread, Handle throwable) {
    IsolateOptions options = thread.isolate().options();
    if (!options.isOn(VmSwitch.STACK_TRACE_IN_THROWABLE)) return;
    VmClass type = throwable.type();
    StackCursor cursor = new StackCursor(thread);
    Position position = cursor.next();
    while (position != null && isPartOf(position, "fillInStackTrace", type))
      position = cursor.next();
    while (position != null && isPartOf(position, "<init>", type)) position = cursor.next();
    long flags = position != null && position.method().isHidden() ? AFTER_HIDDEN_FRAME : 0;
    List<Position> frames = new ArrayList<>();
    Set<VmClass> unloadable = new HashSet<>();
    for (; position != null && frames.size() < options.maxTraceDepth(); position = cursor.next()) {
      if (position.method().isHidden()) continue;
      frames.add(position);
      if (position.method().holder().loaderId() > Origin.APP_LOADER)
        unloadable.add(position.method().holder());
    }

    Prices.spendOnFrames(thread, frames.size());
    Handle backtrace =
        thread.handle(Allocation.array(thread, thread.known().objectArray, 1 + unloadable.size()));
    int entries = Allocation.array(thread, Kind.LONG, frames.size());
    for (int i = 0; i < frames.size(); i++) {
      long entry = frames.get(i).method().id() << PC_BITS | (frames.get(i).pc() + 1);
      thread.memory.putLong(
          Layout.element(entries, i, Kind.LONG.shift()), i == 0 ? entry | flags : entry);
    }
    backtrace.setElement(0, entries);
    int index = 1;
    for (VmClass each : unloadable) backtrace.setElement(index++, Mirrors.of(thread, each));
    throwable.put("backtrace", backtrace);
    throwable.put("depth", frames.size());
  }

  private static boolean isPartOf(Position position, String methodName, VmClass throwable) {
    return position.method().name().equals(methodName)
        && throwable.isSubtypeOf(position.method().holder());
  }

  /** The frames in the value of a {@code backtrace} field, newest first. */
  public static List<Position> read(GuestThread thread, Handle backtrace) {
    Handle entries = backtrace.objectElement(0);
    List<Position> frames = new ArrayList<>();
    for (int i = 0;
        i < Math.min(entries.length(), thread.isolate().options().maxTraceDepth());
        i++) {
      long entry = entries.element(i) & ~AFTER_HIDDEN_FRAME;
      frames.add(
          new Position(
              thread.classes.method(entry >>> PC_BITS),
              (int) (entry & ((1 << PC_BITS) - 1)) - 1,
              null));
    }
    return frames;
  }

  /** Whether the first frame is the one that threw, and not the caller of a hidden one. */
  public static boolean startsWhereThrown(Handle backtrace) {
    Handle entries = backtrace.objectElement(0);
    return entries.length() > 0 && (entries.element(0) & AFTER_HIDDEN_FRAME) == 0;
  }

  /** A frame as the host's stack traces have them. */
  public static StackTraceElement elementOf(Position frame) {
    VmClass holder = frame.method().holder();
    CodeAttribute code = frame.method().info().code();
    return new StackTraceElement(
        holder.binaryName(),
        frame.method().name(),
        frame.method().source().file().attributes().sourceFile(),
        code == null ? NATIVE_LINE : frame.bci() < 0 ? -1 : code.lineAt(frame.bci()));
  }
}
