package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one reply or one packet of events. A method that names a class may collect. */
final class PacketWriter {
  static final int HEADER_SIZE = 11;
  static final int REPLY_FLAG = 0x80;

  /** The most data that a packet may have, in either direction. */
  static final int MAX_DATA = 64 << 20;

  private static final int EVENT_COMMAND = 64 << 8 | 100;

  /** The classes whose instances have a tag of their own. */
  private static final Map<String, Character> TAGS =
      Map.of(
          Types.STRING,
          's',
          Types.THREAD,
          't',
          Types.THREAD_GROUP,
          'g',
          Types.CLASS_LOADER,
          'l',
          "java/lang/Class",
          'c');

  private final @Nullable GuestThread current;
  private final ObjectIds ids;
  private final boolean pins;
  private ByteBuffer data = ByteBuffer.allocate(128).position(HEADER_SIZE);

  /**
   * @param current null if the packet names no object
   * @param pins whether the objects that it names stay alive until all threads are resumed
   */
  PacketWriter(@Nullable GuestThread current, ObjectIds ids, boolean pins) {
    this.current = current;
    this.ids = ids;
    this.pins = pins;
  }

  byte[] asReply(int id, int error) {
    return finish(id, REPLY_FLAG, error);
  }

  byte[] asEvents(int id) {
    return finish(id, 0, EVENT_COMMAND);
  }

  private byte[] finish(int id, int flags, int last) {
    int length = data.position();
    data.rewind().putInt(length).putInt(id).put((byte) flags).putShort((short) last);
    return Arrays.copyOf(data.array(), length);
  }

  private ByteBuffer room(int size) {
    if (data.remaining() >= size) return data;
    long needed = (long) data.position() + size;
    ErrorCode.OUT_OF_MEMORY.unless(needed <= MAX_DATA);
    data = ByteBuffer.allocate((int) Math.min(2 * needed, MAX_DATA)).put(data.flip());
    return data;
  }

  private GuestThread current() {
    return Objects.requireNonNull(current);
  }

  void writeByte(int value) {
    room(1).put((byte) value);
  }

  void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  void writeInt(int value) {
    room(Integer.BYTES).putInt(value);
  }

  void writeLong(long value) {
    room(Long.BYTES).putLong(value);
  }

  void bytes(byte[] bytes) {
    writeInt(bytes.length);
    room(bytes.length).put(bytes);
  }

  /** JDWP has the empty string for one that is absent. */
  void string(@Nullable String text) {
    bytes(text == null ? new byte[0] : text.getBytes(StandardCharsets.UTF_8));
  }

  /** The content of a guest's string, which may be null. */
  void text(@Ref int string) {
    string(string == 0 ? null : Strings.readStart(current(), string, MAX_DATA));
  }

  <T> void list(Collection<T> items, Consumer<T> writer) {
    writeInt(items.size());
    items.forEach(writer);
  }

  void object(@Ref int object) {
    writeLong(idOf(object));
  }

  private long idOf(@Ref int object) {
    return ids.idOf(current(), object, pins);
  }

  void taggedObject(@Ref int object) {
    writeByte(object == 0 ? 'L' : tagOf(current().classOf(object)));
    object(object);
  }

  private static char tagOf(VmClass type) {
    if (type.isArray()) return '[';
    for (VmClass each = type; each != null; each = each.superclass())
      if (each.isOfImage() && TAGS.get(each.name()) instanceof Character tag) return tag;
    return 'L';
  }

  void objects(List<Handle> objects) {
    list(objects, each -> object(each.ref()));
  }

  void taggedObjects(List<Handle> objects) {
    list(objects, each -> taggedObject(each.ref()));
  }

  /** A value behind its tag. */
  void value(Kind kind, long bits) {
    if (kind != Kind.REFERENCE) writeByte(kind.descriptor());
    element(kind, bits);
  }

  /** A value as an array region has it: with a tag only if it is a reference. */
  void element(Kind kind, long bits) {
    switch (kind) {
      case BOOLEAN, BYTE -> writeByte((int) bits);
      case CHAR, SHORT -> room(Short.BYTES).putShort((short) bits);
      case INT, FLOAT -> writeInt((int) bits);
      case LONG, DOUBLE -> writeLong(bits);
      case REFERENCE -> taggedObject((int) bits);
      case VOID -> {}
    }
  }

  void type(@Nullable VmClass type) {
    writeLong(type == null ? 0 : idOf(type));
  }

  private long idOf(VmClass type) {
    return idOf(Mirrors.of(current(), type));
  }

  void taggedType(VmClass type) {
    writeByte(type.isArray() ? 3 : type.isInterface() ? 2 : 1);
    type(type);
  }

  void method(VmMethod method) {
    member(method.holder(), method.slot());
  }

  void field(VmField field) {
    member(field.holder(), field.slot());
  }

  private void member(VmClass holder, int slot) {
    writeLong(idOf(holder) << PacketReader.SLOT_BITS | (slot + 1));
  }

  void location(@Nullable Location location) {
    if (location == null) {
      writeByte(1);
      for (int i = 0; i < 3; i++) writeLong(0);
      return;
    }
    taggedType(location.method().holder());
    if (location.isObsolete()) writeLong(0);
    else method(location.method());
    writeLong(location.bci());
  }
}
