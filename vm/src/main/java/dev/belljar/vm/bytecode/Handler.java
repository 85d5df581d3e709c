package dev.belljar.vm.bytecode;

/**
 * An exception handler, in instruction indices.
 *
 * @param catchTypeIndex zero if it catches everything
 */
public record Handler(int start, int end, int target, int catchTypeIndex) {
  public boolean covers(int pc) {
    return pc >= start && pc < end;
  }
}
