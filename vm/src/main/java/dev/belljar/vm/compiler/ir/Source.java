package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;

/**
 * Where an {@link Exit} finds one of its values. Only the first kind costs the compiled code
 * anything.
 */
public sealed interface Source {
  /** Among the values that the code hands over. */
  record Passed(int index) implements Source {}

  record Constant(long bits) implements Source {}

  /** A reference in the compiled frame, at this offset from its end. */
  record Spilled(int offset) implements Source {}

  /** The reference in a class slot. */
  record Root(long address) implements Source {}

  /** The reference in a field or element that never changes. */
  record Field(Source object, long offset) implements Source {}

  /** A box that was never made, of the value at this index. */
  record Box(VmClass type, int value) implements Source {}

  /**
   * An object that was never allocated. Its fields are further values of the same exit.
   *
   * @param length for an array
   */
  record Virtual(VmClass type, int length, int firstValue, long[] offsets, Kind[] kinds)
      implements Source {}
}
