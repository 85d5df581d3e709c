package dev.belljar.vm.host;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A file that the user or the embedder has asked for, and that will hold a guest's secrets. */
public final class DumpFile {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  private DumpFile() {}

  /** The path itself, or HotSpot's default name if it is a folder. */
  public static Path at(Path path, long pid) {
    return Files.isDirectory(path) ? path.resolve("java_pid" + pid + ".hprof") : path;
  }

  /** Never replaces a file. Only its owner may read it. */
  public static OutputStream create(Path file) throws IOException {
    Set<StandardOpenOption> options =
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    return new BufferedOutputStream(
        Channels.newOutputStream(
            Files.newByteChannel(file, options, PosixFilePermissions.asFileAttribute(OWNER_ONLY))),
        1 << 16);
  }
}
