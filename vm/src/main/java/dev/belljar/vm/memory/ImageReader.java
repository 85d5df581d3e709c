package dev.belljar.vm.memory;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link ImageWriter} wrote. The bytes are trusted, so check them first. */
public final class ImageReader {
  private final byte[] bytes;
  private int position;

  public ImageReader(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  public int position() {
    return position;
  }

  public int readInt() {
    int at = position;
    position += Integer.BYTES;
    return bytes[at] << 24
        | (bytes[at + 1] & 0xff) << 16
        | (bytes[at + 2] & 0xff) << 8
        | (bytes[at + 3] & 0xff);
  }

  public boolean readBoolean() {
    return readInt() != 0;
  }

  public byte[] readBytes() {
    int start = skipBytes();
    return Arrays.copyOfRange(bytes, start, position);
  }

  /** Passes over an array without copying it, and returns where its content starts. */
  public int skipBytes() {
    int length = readInt();
    position += length;
    return position - length;
  }

  /** Another reader of the same bytes. */
  public ImageReader at(int start) {
    return new ImageReader(bytes, start);
  }

  public int[] readInts() {
    int[] values = new int[readInt() / Integer.BYTES];
    // A buffer pays off only for long arrays.
    if (values.length < 16) {
      for (int i = 0; i < values.length; i++) values[i] = readInt();
    } else {
      ByteBuffer.wrap(bytes).position(position).asIntBuffer().get(values);
      position += values.length * Integer.BYTES;
    }
    return values;
  }

  public String readString() {
    int start = skipBytes();
    return new String(bytes, start, position - start, StandardCharsets.UTF_8);
  }

  public @Nullable String readNullableString() {
    return readBoolean() ? readString() : null;
  }
}
