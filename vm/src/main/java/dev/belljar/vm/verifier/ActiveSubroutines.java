package dev.belljar.vm.verifier;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The subroutines that every path to an instruction has entered and not left, each with the locals
 * that it has touched so far (JVMS 4.10.2.5). Immutable: a change that changes nothing returns the
 * same object.
 */
final class ActiveSubroutines {
  static final ActiveSubroutines NONE = new ActiveSubroutines(List.of());

  /** The set is never changed once it is in a call. */
  private record Call(int entry, BitSet touched) {}

  /** Outermost first. */
  private final List<Call> calls;

  private ActiveSubroutines(List<Call> calls) {
    this.calls = calls;
  }

  /** A measure of the memory held, and of the time that an operation takes. */
  int size() {
    int size = 0;
    for (Call call : calls) {
      size += 16 + call.touched.size() / Integer.SIZE;
    }
    return size;
  }

  /** The locals that a subroutine has touched; null if it is not active. */
  @Nullable BitSet touchedBy(int entry) {
    int index = indexOf(entry, 0);
    return index < 0 ? null : calls.get(index).touched;
  }

  private int indexOf(int entry, int from) {
    for (int i = from; i < calls.size(); i++) {
      if (calls.get(i).entry == entry) {
        return i;
      }
    }
    return -1;
  }

  ActiveSubroutines enter(int entry) {
    List<Call> deeper = new ArrayList<>(calls);
    deeper.add(new Call(entry, new BitSet()));
    return new ActiveSubroutines(deeper);
  }

  /** Leaves an active subroutine and all that it has called. */
  ActiveSubroutines leave(int entry) {
    return new ActiveSubroutines(List.copyOf(calls.subList(0, indexOf(entry, 0))));
  }

  ActiveSubroutines touch(int local, int count) {
    if (calls.isEmpty()) {
      return this;
    }
    BitSet locals = new BitSet();
    locals.set(local, local + count);
    List<Call> updated = new ArrayList<>();
    for (Call call : calls) {
      updated.add(withTouched(call, locals));
    }
    return orThis(updated);
  }

  /**
   * What holds where two paths meet: the calls that both are in, and all that either has touched.
   */
  ActiveSubroutines merge(ActiveSubroutines other) {
    if (this == other || calls.isEmpty()) {
      return this;
    }
    List<Call> common = new ArrayList<>();
    int from = 0;
    for (Call call : calls) {
      int index = other.indexOf(call.entry, from);
      if (index >= 0) {
        common.add(withTouched(call, other.calls.get(index).touched));
        from = index + 1;
      }
    }
    return orThis(common);
  }

  private static Call withTouched(Call call, BitSet locals) {
    BitSet union = (BitSet) call.touched.clone();
    union.or(locals);
    return new Call(call.entry, union);
  }

  private ActiveSubroutines orThis(List<Call> updated) {
    return updated.equals(calls) ? this : new ActiveSubroutines(updated);
  }
}
