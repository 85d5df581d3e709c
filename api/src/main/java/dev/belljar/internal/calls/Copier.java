package dev.belljar.internal.calls;

import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Handle;
import java.util.List;

/**
 * Carries values of one reference type between host and guest. Go through {@link Transfer}, which
 * deals with null, depth and the checks of type.
 */
interface Copier {
  /** Values on both sides must be instances of this class, as each side has it. */
  Class<?> type();

  /**
   * The copiers that its values need.
   *
   * @throws Refusal if one of their types cannot cross
   */
  default List<Copier> parts() {
    return List.of();
  }

  @Ref
  int toGuest(Transfer transfer, Object value);

  Object toHost(Transfer transfer, Handle value);
}
