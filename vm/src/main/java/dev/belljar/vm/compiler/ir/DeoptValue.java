package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;

/**
 * Where deoptimisation finds one value of an interpreted frame. Only a {@link Passed} value costs
 * the compiled code anything.
 */
public sealed interface DeoptValue {
  /** A value that compiled code hands over, by its index among those. */
  record Passed(int index) implements DeoptValue {}

  record Constant(long bits) implements DeoptValue {}

  /** A reference in the compiled frame, at this offset from its end. */
  record Spilled(int offset) implements DeoptValue {}

  /** A number that a call has recorded for a debugger, at this offset from the frame's end. */
  record Recorded(int offset) implements DeoptValue {}

  /** The reference in a class slot. */
  record Root(long address) implements DeoptValue {}

  /** The reference in a field or element that never changes. */
  record Field(DeoptValue object, long offset) implements DeoptValue {}

  /** No value, but a lock that was elided, of the deoptimisation's object at this index. */
  record Lock(int object) implements DeoptValue {}

  /** A box that was never allocated, of the deoptimisation's value at this index. */
  record Box(VmClass type, int value) implements DeoptValue {}

  /**
   * An object that scalar replacement never allocated. Its fields are further values of the same
   * deoptimisation.
   *
   * @param length the length, if the object is an array
   */
  record Virtual(VmClass type, int length, int firstValue, long[] offsets, Kind[] kinds)
      implements DeoptValue {}
}
