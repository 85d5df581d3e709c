package dev.belljar.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What tells that a file has changed, without reading it. */
public record Stamp(long size, FileTime modified, @Nullable Object identity) {
  /** The state of a file, or of a folder and all below it. Empty if it is absent or in flux. */
  public static Map<Path, Stamp> allOf(Path source) {
    Map<Path, Stamp> stamps = new HashMap<>();
    try (Stream<Path> files = Files.walk(source.toRealPath())) {
      for (Path file : files.toList()) {
        var found =
            Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        stamps.put(file, new Stamp(found.size(), lastChange(file, found), found.fileKey()));
      }
      return stamps;
    } catch (IOException | UncheckedIOException absentOrChanging) {
      return new HashMap<>();
    }
  }

  /** Reproducible builds give all versions one time of modification, but cannot set this one. */
  private static FileTime lastChange(Path file, BasicFileAttributes found) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix")
        ? (FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS)
        : found.lastModifiedTime();
  }
}
