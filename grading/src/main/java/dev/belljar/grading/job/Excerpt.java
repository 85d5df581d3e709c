package dev.belljar.grading.job;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Keeps the start of what a guest prints. */
public final class Excerpt extends ByteArrayOutputStream {
  private final int maxBytes;
  private long dropped;

  public Excerpt(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  @Override
  public synchronized void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    int kept = Math.min(length, maxBytes - size());
    super.write(bytes, offset, kept);
    dropped += length - kept;
  }

  /** Returns what has come since the last call, with a note of how much was dropped. */
  public synchronized byte[] take() {
    if (dropped > 0) {
      byte[] note = ("\n[" + dropped + " more bytes]\n").getBytes(StandardCharsets.UTF_8);
      super.write(note, 0, note.length);
    }
    byte[] bytes = toByteArray();
    reset();
    dropped = 0;
    return bytes;
  }
}
