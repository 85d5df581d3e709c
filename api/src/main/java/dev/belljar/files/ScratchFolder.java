package dev.belljar.files;

import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A private temporary folder, which a guest may be granted. Closing it deletes all that it holds,
 * however the guest has nested, linked or locked that.
 */
public final class ScratchFolder implements AutoCloseable {
  private final TemporaryFolder folder;

  private ScratchFolder(TemporaryFolder folder) {
    this.folder = folder;
  }

  /** {@return a new, empty folder} */
  public static ScratchFolder create() throws IOException {
    return new ScratchFolder(TemporaryFolder.create("scratch"));
  }

  /** {@return its absolute path} */
  public Path path() {
    return folder.path();
  }

  /**
   * Returns the place for a file in this folder, and makes the folders above it. Use it only before
   * a guest could have left links here.
   *
   * @throws IllegalArgumentException if the name leads out of the folder
   */
  public Path placeFor(String name) throws IOException {
    Path place = path().resolve(name).normalize();
    if (!place.startsWith(path()))
      throw new IllegalArgumentException("'" + name + "' leads out of its folder");
    Files.createDirectories(place.getParent());
    return place;
  }

  @Override
  public void close() {
    folder.close();
  }
}
