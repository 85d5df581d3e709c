package dev.belljar.vm.host;

import java.nio.file.Path;

/**
 * A descriptor that was opened by name. {@code java.nio} reaches attributes only through names, so
 * the calls that Linux makes on a descriptor go through the name that it was opened by.
 */
public abstract sealed class PathDescriptor extends Descriptor permits OpenFile, OpenDirectory {
  private final Path path;

  PathDescriptor(Path path) {
    this.path = path;
  }

  public final Path path() {
    return path;
  }
}
