package dev.belljar.cli.jcmd;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Where each of a user's processes has its {@link ControlSocket}, named by its process id. */
final class ControlFolder {
  private static final int PRIVATE_FOLDER = 040700;

  private ControlFolder() {}

  /** Makes it if need be. Anyone may take a name among the temporary files, so it is checked. */
  static Path open() throws IOException {
    long user = new UnixSystem().getUid();
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), ".belljar-jcmd-" + user);
    try {
      return Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException usual) {
      Map<String, Object> found =
          Files.readAttributes(folder, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
      if (found.get("uid") instanceof Integer owner
          && owner == (int) user
          && found.get("mode") instanceof Integer mode
          && (mode & ~07000) == PRIVATE_FOLDER) return folder;
      throw new IOException(folder + " is not a folder that only you can use", usual);
    }
  }
}
