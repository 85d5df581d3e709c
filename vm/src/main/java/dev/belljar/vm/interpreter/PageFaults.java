package dev.belljar.vm.interpreter;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Set;

/**
 * What becomes of an access to a mapped page that has been cut off its file. The host throws {@code
 * InternalError} soon after it, but at no particular instruction.
 */
final class PageFaults {
  /** The packages whose methods only access memory, and neither hold locks nor call the program. */
  private static final Set<String> ACCESSORS =
      Set.of(
          "java/nio", "java/lang/foreign", "jdk/internal/foreign", "jdk/internal/misc", "sun/misc");

  private PageFaults() {}

  /**
   * Gives the error to the guest, as HotSpot does. That is sound only if it has unwound no frame of
   * the program's, whose handlers it would have skipped. Otherwise the isolate crashes.
   */
  static GuestException passOn(GuestThread thread, VmMethod callee, InternalError fault) {
    String message = String.valueOf(fault.getMessage());
    if (!message.contains("unsafe memory access")
        || thread.isolate().heap().rawMemory().mappingCount() == 0) throw fault;
    if (!callee.holder().isOfImage() || !ACCESSORS.contains(callee.holder().packageName()))
      throw new CorruptGuestError("it touched a mapped page that is no longer in its file");
    return thread.raise(Exceptions.INTERNAL_ERROR, message);
  }
}
