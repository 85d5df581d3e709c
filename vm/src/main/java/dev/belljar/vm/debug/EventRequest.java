package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A debugger's wish to be told of some events. */
record EventRequest(int id, EventKind kind, SuspendPolicy policy, List<Filter> filters) {
  /** Which threads an event suspends. The ordinals are JDWP's numbers. */
  enum SuspendPolicy {
    NONE,
    EVENT_THREAD,
    ALL
  }

  static EventRequest read(int id, GuestThread current, PacketReader in) {
    EventKind kind = EventKind.of(in.readByte());
    int policy = in.readByte();
    ErrorCode.ILLEGAL_ARGUMENT.unless(policy < SuspendPolicy.values().length);
    List<Filter> filters = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) filters.add(Filter.read(current, in));
    EventRequest request = new EventRequest(id, kind, SuspendPolicy.values()[policy], filters);
    ErrorCode.ILLEGAL_ARGUMENT.unless(
        (kind == EventKind.SINGLE_STEP) == (request.filter(Filter.Stepping.class) != null)
            && (kind != EventKind.BREAKPOINT || request.filter(Filter.At.class) != null));
    return request;
  }

  /** The first filter of a kind. */
  <F extends Filter> @Nullable F filter(Class<F> type) {
    for (Filter each : filters) if (type.isInstance(each)) return type.cast(each);
    return null;
  }

  /** Applies the filters in their order, so a count counts only what those before it pass. */
  boolean matches(Event event) {
    if (event.kind != kind) return false;
    for (Filter each : filters) if (!each.passes(event)) return false;
    return true;
  }

  /** Whether the event would match or be counted. This counts nothing. */
  boolean isAffectedBy(Event event) {
    if (event.kind != kind) return false;
    for (Filter each : filters) {
      if (each instanceof Filter.Count) return true;
      if (!each.passes(event)) return false;
    }
    return true;
  }

  /** Whether events in this method could match or be counted. */
  boolean admits(VmMethod method) {
    for (Filter each : filters) {
      // A breakpoint's location and a step's classes hold wherever they stand.
      if (each instanceof Filter.Count
          && kind != EventKind.BREAKPOINT
          && kind != EventKind.SINGLE_STEP) return true;
      if (!each.admits(method)) return false;
    }
    return true;
  }

  boolean hasExpired() {
    for (Filter each : filters)
      if (each instanceof Filter.Count count && count.left().get() <= 0) return true;
    return false;
  }
}
