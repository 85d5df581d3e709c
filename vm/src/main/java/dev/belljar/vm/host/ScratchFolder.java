package dev.belljar.vm.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder for Belljar's own files. Closing it deletes all that it holds. */
public final class ScratchFolder implements AutoCloseable {
  private final Path path;

  /** The purpose becomes part of the folder's name. */
  public ScratchFolder(String purpose) throws IOException {
    path = Files.createTempDirectory("belljar-" + purpose).toAbsolutePath();
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.toList().reversed()) Files.deleteIfExists(file);
    } catch (IOException | UncheckedIOException _) {
      // Someone else has removed or holds part of it. What is left harms nothing.
    }
  }
}
