package dev.belljar.vm.memory;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes the host's side of a snapshot, for {@link ImageReader} to read. */
public final class ImageWriter {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public int position() {
    return bytes.size();
  }

  public void writeInt(int value) {
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE)
      bytes.write(value >>> shift);
  }

  public void writeBoolean(boolean value) {
    writeInt(value ? 1 : 0);
  }

  public void writeBytes(byte[] values) {
    writeInt(values.length);
    bytes.writeBytes(values);
  }

  public void writeInts(int[] values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.length * Integer.BYTES);
    buffer.asIntBuffer().put(values);
    writeBytes(buffer.array());
  }

  public void writeInts(Collection<Integer> values) {
    writeInts(values.stream().mapToInt(Integer::intValue).toArray());
  }

  public void writeString(String text) {
    writeBytes(text.getBytes(StandardCharsets.UTF_8));
  }

  public void writeNullableString(@Nullable String text) {
    writeBoolean(text != null);
    if (text != null) writeString(text);
  }

  public byte[] toBytes() {
    return bytes.toByteArray();
  }
}
