package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An open folder, which is also the stream of its entries. */
public final class OpenDirectory extends PathDescriptor {
  private final DirectoryStream<Path> stream;
  private final Iterator<Path> entries;

  @SuppressWarnings("StreamResourceLeak") // The descriptor owns the stream.
  OpenDirectory(Path path) throws IOException {
    super(path);
    stream = Files.newDirectoryStream(path);
    entries = stream.iterator();
  }

  /** The name of the next entry, or null after the last. */
  public synchronized @Nullable Path next() throws PosixException {
    try {
      return entries.hasNext() ? entries.next().getFileName() : null;
    } catch (DirectoryIteratorException e) {
      throw PosixException.of(Objects.requireNonNull(e.getCause()));
    }
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    throw new PosixException(Errno.EISDIR);
  }

  @Override
  public void force(boolean withMetadata) throws PosixException {
    try (FileChannel channel = FileChannel.open(path())) {
      channel.force(withMetadata);
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  @Override
  public void close() {
    closeQuietly(stream);
  }
}
