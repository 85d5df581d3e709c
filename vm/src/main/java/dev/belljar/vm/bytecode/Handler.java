package dev.belljar.vm.bytecode;

import org.jspecify.annotations.Nullable;

/**
 * An exception handler, in instruction indices.
 *
 * @param catchTypeIndex zero if it catches everything
 */
public record Handler(int start, int end, int target, int catchTypeIndex) {
  public boolean covers(int pc) {
    return pc >= start && pc < end;
  }

  /**
   * Written out, because a cold host takes 10 ms to link the first that it derives for a record.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Handler that
        && start == that.start
        && end == that.end
        && target == that.target
        && catchTypeIndex == that.catchTypeIndex;
  }

  @Override
  public int hashCode() {
    return 31 * start + target;
  }
}
