package dev.belljar.vm.debug;

import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.compiler.support.DebugCalls;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.ThreadDebugger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The compiled frames of one thread that the debugger has looked into. Each deoptimises before it
 * goes on, and then takes its values from here. So an object that escape analysis did without keeps
 * its identity, and a changed local its new value.
 */
final class Inspections {
  /** The values of one frame's activations. */
  static final class Copy implements ThreadDebugger.InspectedFrame {
    private record Slot(int activation, int index) {}

    private final long marker;
    private final Map<Slot, Value> values = new HashMap<>();

    private Copy(long marker) {
      this.marker = marker;
    }

    long get(int activation, int slot) {
      Value value = values.get(new Slot(activation, slot));
      return value == null ? 0 : value.bits();
    }

    void set(int activation, int slot, Value value) {
      values.put(new Slot(activation, slot), value);
    }

    @Override
    public void copy(int activation, int slot, long pointer) {
      Value value = values.get(new Slot(activation, slot));
      if (value != null) value.write(pointer);
    }
  }

  /** By the ends of the frames. Another thread uses it only while the owner is stopped. */
  private final NavigableMap<Long, Copy> copies = new TreeMap<>();

  /** The copies that are spent. Their objects are held until the owner next stops. */
  private final List<Copy> spent = new ArrayList<>();

  Copy of(GuestThread current, long frameStart, CompiledSite site) {
    long top = frameStart + site.frameSize();
    long marker = Raw.getLong(top - Frames.MARKER_SIZE);
    Copy known = copies.get(top);
    if (known != null && known.marker == marker) return known;
    Copy copy = new Copy(marker);
    DebugCalls.read(
        current,
        top,
        Objects.requireNonNull(site.values()),
        (activation, slot, kind, bits) ->
            copy.set(activation, slot, new Value(current, kind, bits)));
    copies.put(top, copy);
    return copy;
  }

  /** Takes out the copy of a frame that deoptimises. */
  @Nullable Copy take(long top, long marker) {
    Copy copy = copies.get(top);
    dropFrom(top);
    return copy != null && copy.marker == marker ? copy : null;
  }

  /** The frames that end here or beyond are gone. */
  void dropFrom(long top) {
    if (copies.isEmpty()) return;
    Map<Long, Copy> gone = copies.tailMap(top, true);
    spent.addAll(gone.values());
    gone.clear();
  }

  void releaseSpent() {
    for (Copy copy : spent) copy.values.values().forEach(Value::release);
    spent.clear();
  }
}
