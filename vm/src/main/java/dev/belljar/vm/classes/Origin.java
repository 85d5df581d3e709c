package dev.belljar.vm.classes;

import org.jspecify.annotations.Nullable;

/**
 * Where a class comes from.
 *
 * @param loaderId the defining loader, as an index into the isolate's table of loaders
 * @param imageModule the module, for a class of the JDK image and for those spun on its behalf
 */
public record Origin(Sharing sharing, int loaderId, @Nullable String imageModule) {
  public static final int BOOT_LOADER = 0;
  public static final int PLATFORM_LOADER = 1;
  public static final int APP_LOADER = 2;

  /** The JDK's own loaders may use its internal annotations. */
  public boolean isPrivileged() {
    return loaderId <= PLATFORM_LOADER;
  }
}
