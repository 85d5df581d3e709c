package dev.belljar.internal.engine;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a guest writes to one stream. The bytes are kept in chunks that are never copied, so they
 * take no more of the host's heap than the limit on output says.
 *
 * <p>The superclass only tells the VM that writing cannot block, and its buffer stays empty.
 */
public final class Capture extends ByteArrayOutputStream {
  private static final int FIRST_CHUNK = 256;
  private static final int LARGEST_CHUNK = 64 << 10;

  private final List<ByteBuffer> chunks = new ArrayList<>();
  private long length;

  public Capture() {
    super(0);
  }

  @Override
  public synchronized void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) {
    for (int done = 0; done < count; ) {
      if (chunks.isEmpty() || !chunks.getLast().hasRemaining())
        chunks.add(ByteBuffer.allocate(Math.clamp(length, FIRST_CHUNK, LARGEST_CHUNK)));
      int part = Math.min(count - done, chunks.getLast().remaining());
      chunks.getLast().put(bytes, offset + done, part);
      done += part;
      length += part;
    }
  }

  public synchronized long length() {
    return length;
  }

  /** Reads what has been written so far. */
  public synchronized InputStream open() {
    return new SequenceInputStream(
        Collections.enumeration(
            chunks.stream()
                .map(chunk -> new ByteArrayInputStream(chunk.array(), 0, chunk.position()))
                .toList()));
  }

  /** What has been written so far, read as UTF-8. */
  public synchronized String text() {
    ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(length));
    for (ByteBuffer chunk : chunks) all.put(chunk.array(), 0, chunk.position());
    return new String(all.array(), StandardCharsets.UTF_8);
  }
}
