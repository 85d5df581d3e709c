package dev.belljar.vm.explain;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * The framing of HPROF 1.0.2 with ids of eight bytes. A record is a tag, a time, a length and a
 * body. The heap's entries are gathered into records called segments.
 */
final class HprofOutput {
  static final int ID_SIZE = 8;

  private static final int UTF8 = 0x01;
  private static final int SEGMENT = 0x1c;
  private static final int END = 0x2c;
  private static final int SEGMENT_SIZE = 1 << 20;

  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

  /** Collects the body of the next record. */
  final DataOutputStream body = new DataOutputStream(pending);

  private final DataOutputStream file;
  private final Map<String, Long> names = new HashMap<>();

  HprofOutput(OutputStream out) throws IOException {
    file = new DataOutputStream(out);
    file.writeBytes("JAVA PROFILE 1.0.2\0");
    file.writeInt(ID_SIZE);
    file.writeLong(System.currentTimeMillis());
  }

  /** The id of a name. Readers want all names to have been used before the first segment. */
  long name(String text) throws IOException {
    Long known = names.get(text);
    if (known != null) return known;
    // Odd, so that no object has it.
    long id = 2L * names.size() + 1;
    names.put(text, id);
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    header(UTF8, ID_SIZE + bytes.length);
    file.writeLong(id);
    file.write(bytes);
    return id;
  }

  void endRecord(int tag) throws IOException {
    header(tag, pending.size());
    pending.writeTo(file);
    pending.reset();
  }

  /**
   * Where to write an entry of the heap. A large one, whose size must be exact, is not buffered.
   */
  DataOutputStream entry(long size) throws IOException {
    if (pending.size() > 0 && pending.size() + size > SEGMENT_SIZE) endRecord(SEGMENT);
    if (size <= SEGMENT_SIZE) return body;
    header(SEGMENT, size);
    return file;
  }

  void finish() throws IOException {
    if (pending.size() > 0) endRecord(SEGMENT);
    endRecord(END);
    file.flush();
  }

  private void header(int tag, long length) throws IOException {
    file.writeByte(tag);
    file.writeInt(0);
    file.writeInt((int) length);
  }
}
