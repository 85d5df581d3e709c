package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Hands out the lines of a stream that are not blank, to any number of threads. */
final class Lines {
  static final int MAX_LENGTH = 64 << 20;

  /**
   * @param isCut whether the line went on beyond {@link #MAX_LENGTH}
   */
  record Line(long number, byte[] bytes, boolean isCut) {}

  private final InputStream in;
  private long number;
  private boolean atEnd;

  Lines(InputStream in) {
    this.in = new BufferedInputStream(in, 1 << 16);
  }

  /** Null at the end. It reads no further than the line, so the writer may wait for an answer. */
  synchronized @Nullable Line next() throws IOException {
    byte[] chunk = new byte[1024];
    while (!atEnd) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      boolean isCut = false;
      for (boolean complete = false; !complete && !atEnd; ) {
        in.mark(chunk.length);
        int count = in.read(chunk);
        atEnd = count < 0;
        int length = 0;
        while (length < count && chunk[length] != '\n') length++;
        complete = length < count;
        if (complete) {
          in.reset();
          in.skipNBytes(length + 1);
        }
        isCut |= line.size() + length > MAX_LENGTH;
        if (!isCut) line.write(chunk, 0, length);
      }
      number++;
      byte[] bytes = line.toByteArray();
      if (!isBlank(bytes)) return new Line(number, bytes, isCut);
    }
    return null;
  }

  private static boolean isBlank(byte[] line) {
    return line.length < 1024 && new String(line, UTF_8).replace('\uFEFF', ' ').isBlank();
  }
}
