package dev.belljar.vm.classes;

import dev.belljar.vm.memory.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A fact that shared code needs and that each isolate must establish for itself, such as "loader 3
 * resolves this name to that class". Guards are compared by identity, so one that has lost its slot
 * to another can only fail.
 */
public final class Guard {
  /** Stands for a link that is the same in every isolate. No code tests it. */
  public static final Guard ALWAYS = new Guard(-1, -1, Origin.BOOT_LOADER, null);

  /** Where an isolate's {@link HeldGuards} record that the guard holds. */
  public final int slot;

  /** Compiled code knows the guard by this number. It is not zero, and is never given again. */
  public final long serial;

  final int loaderId;
  private final @Nullable VmClass target;

  /**
   * @param loaderId the loader whose death ends the fact
   */
  public Guard(int slot, long serial, int loaderId, @Nullable VmClass target) {
    this.slot = slot;
    this.serial = serial;
    this.loaderId = loaderId;
    this.target = target;
  }

  /**
   * The address, below zero, at which a block has the serial while the guard holds. If two slots
   * share an address, compiled code only takes its slow path for one of them.
   */
  public int address() {
    return -Long.BYTES - (slot * Long.BYTES & Layout.LINK_GUARDS_SIZE - 1);
  }

  /** The class that the guarded link leads to. */
  public VmClass target() {
    return Objects.requireNonNull(target);
  }
}
