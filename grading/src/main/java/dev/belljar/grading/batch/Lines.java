package dev.belljar.grading.batch;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the lines of a stream that are not blank. The stream is UTF-8, or UTF-16 with a byte
 * order mark, and a line ends with LF, CR or both.
 */
final class Lines {
  /** While a line becomes a job, its text is held several times over. */
  static final int BYTES_PER_CHARACTER = 8;

  static final int MAX_LENGTH =
      Math.clamp(Runtime.getRuntime().maxMemory() / 3 / BYTES_PER_CHARACTER >> 20, 1, 64) << 20;

  /** Stands for bytes that are not text. JSON never holds it unescaped. */
  static final String UNREADABLE = "\0";

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final InputStream bytes;
  private @Nullable Reader reader;
  private final char[] buffer = new char[8 << 10];
  private int start;
  private int end;
  private boolean afterReturn;
  private long number;

  Lines(InputStream in) {
    this.bytes = new BufferedInputStream(in);
  }

  /** Null at the end. It waits for nothing past the line, so the writer may wait for an answer. */
  @Nullable JobText next() throws IOException {
    while (fill()) {
      if (afterReturn && buffer[start] == '\n') {
        afterReturn = false;
        start++;
        continue;
      }
      JobText line = read();
      if (line.isCut() || !line.text().isBlank()) return line;
    }
    return null;
  }

  private JobText read() throws IOException {
    StringBuilder text = new StringBuilder();
    boolean isCut = false;
    for (boolean complete = false; !complete && fill(); ) {
      int stop = start;
      while (stop < end && buffer[stop] != '\n' && buffer[stop] != '\r') stop++;
      isCut |= text.length() + stop - start > MAX_LENGTH;
      if (!isCut) text.append(buffer, start, stop - start);
      complete = stop < end;
      afterReturn = complete && buffer[stop] == '\r';
      start = complete ? stop + 1 : end;
    }
    // Files that were joined have a mark at the start of each.
    String line = text.toString();
    return new JobText(
        ++number, line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line, isCut);
  }

  /** Returns false at the end of the stream. */
  private boolean fill() throws IOException {
    if (start == end) {
      if (reader == null) reader = open();
      start = 0;
      end = reader.read(buffer);
    }
    return end > 0;
  }

  /** UTF-8 has no byte above 0xF4, and both marks of UTF-16 start with one. */
  private Reader open() throws IOException {
    bytes.mark(1);
    boolean isWide = bytes.read() >= 0xFE;
    bytes.reset();
    return new InputStreamReader(
        bytes,
        (isWide ? UTF_16 : UTF_8)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .replaceWith(UNREADABLE));
  }
}
