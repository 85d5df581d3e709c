package dev.belljar.grading.trial;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Keeps the start of what a test prints. */
final class Excerpt extends ByteArrayOutputStream {
  private static final int MAX_BYTES = 64 << 10;

  private long dropped;

  @Override
  public synchronized void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    int kept = Math.min(length, MAX_BYTES - size());
    super.write(bytes, offset, kept);
    dropped += length - kept;
  }

  /** Returns what has come since the last call. */
  synchronized String take() {
    String text = toString(StandardCharsets.UTF_8);
    if (dropped > 0) text += "\n[" + dropped + " more bytes]\n";
    reset();
    dropped = 0;
    return text;
  }
}
