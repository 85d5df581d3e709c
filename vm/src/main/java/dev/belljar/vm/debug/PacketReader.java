package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.RawCode;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the data of one command. Whatever is short, unknown or of the wrong kind fails it. */
final class PacketReader {
  /** The id of a field or a method is that of its class, and then one more than its slot. */
  static final int SLOT_BITS = 24;

  private static final int MAX_COUNT = 1 << 18;

  private final GuestThread current;
  private final ObjectIds ids;
  private final ByteBuffer data;

  PacketReader(GuestThread current, ObjectIds ids, byte[] data) {
    this.current = current;
    this.ids = ids;
    this.data = ByteBuffer.wrap(data);
  }

  private ByteBuffer next(int size) {
    ErrorCode.ILLEGAL_ARGUMENT.unless(data.remaining() >= size);
    return data;
  }

  int readByte() {
    return next(1).get() & 0xff;
  }

  boolean readBoolean() {
    return readByte() != 0;
  }

  int readInt() {
    return next(Integer.BYTES).getInt();
  }

  long readLong() {
    return next(Long.BYTES).getLong();
  }

  /** The number of items that follow, each of which takes a byte at least. */
  int length() {
    int length = readInt();
    ErrorCode.ILLEGAL_ARGUMENT.unless(length >= 0 && length <= data.remaining());
    return length;
  }

  /** As {@link #length}, for items that take far more of the host's memory than of the packet. */
  int count() {
    int count = length();
    ErrorCode.ILLEGAL_ARGUMENT.unless(count <= MAX_COUNT);
    return count;
  }

  byte[] bytes() {
    byte[] bytes = new byte[length()];
    data.get(bytes);
    return bytes;
  }

  /** JDWP asks for UTF-8, but Eclipse encodes each half of a surrogate pair by itself. */
  String string() {
    byte[] bytes = bytes();
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("CESU-8"));
    }
  }

  private @Ref int reference() {
    long id = readLong();
    int object = ids.objectOf(current, id);
    ErrorCode.INVALID_OBJECT.unless(object != 0 || id == 0);
    return object;
  }

  Handle objectOrNull() {
    return current.handle(reference());
  }

  Handle object() {
    Handle object = objectOrNull();
    ErrorCode.INVALID_OBJECT.unless(!object.isNull());
    return object;
  }

  /** An instance of a JDK class. */
  Handle instanceOf(String className, ErrorCode otherwise) {
    Handle object = object();
    otherwise.unless(object.isInstanceOf(current.jdkClass(className)));
    return object;
  }

  Handle threadObject() {
    return instanceOf(Types.THREAD, ErrorCode.INVALID_THREAD);
  }

  /** A thread that is alive. */
  DebuggedThread thread() {
    DebuggedThread thread = DebuggedThread.runnerOf(current, threadObject());
    if (thread == null) throw ErrorCode.INVALID_THREAD.failure();
    return thread;
  }

  VmClass type() {
    return typeOf(object());
  }

  @Nullable VmClass typeOrNull() {
    Handle mirror = objectOrNull();
    return mirror.isNull() ? null : typeOf(mirror);
  }

  private VmClass typeOf(Handle mirror) {
    ErrorCode.INVALID_CLASS.unless(mirror.isInstanceOf(current.known().mirror));
    return Mirrors.classOf(current, mirror.ref());
  }

  VmMethod method() {
    return member(VmClass::methodsBySlot, ErrorCode.INVALID_METHODID);
  }

  /** Skips the id if it is that of an obsolete method, which is zero. */
  boolean skipsObsoleteMethod() {
    if (next(Long.BYTES).getLong(data.position()) != 0) return false;
    return readLong() == 0;
  }

  VmField field() {
    VmField field = member(VmClass::fieldsBySlot, ErrorCode.INVALID_FIELDID);
    ErrorCode.INVALID_FIELDID.unless(field.info() != null);
    return field;
  }

  private <M> M member(Function<VmClass, M[]> bySlot, ErrorCode otherwise) {
    long id = readLong();
    Handle mirror = current.handle(ids.objectOf(current, id >>> SLOT_BITS));
    otherwise.unless(mirror.isInstanceOf(current.known().mirror));
    M[] members = bySlot.apply(typeOf(mirror));
    int slot = (int) (id & ((1 << SLOT_BITS) - 1)) - 1;
    otherwise.unless(slot >= 0 && slot < members.length);
    return members[slot];
  }

  /** The start of an instruction. */
  Location location() {
    readByte();
    type();
    VmMethod method = method();
    long bci = readLong();
    ErrorCode.CLASS_NOT_PREPARED.unless(method.source().isVerified());
    CodeAttribute attribute = method.info().code();
    if (attribute == null) throw ErrorCode.INVALID_LOCATION.failure();
    RawCode code = new RawCode(attribute.code());
    for (int at = 0; at < code.size(); at += code.length(at))
      if (at == bci) return new Location(method, at);
    throw ErrorCode.INVALID_LOCATION.failure();
  }

  /** The kind of the values that have the next tag. */
  Kind tag() {
    char tag = (char) readByte();
    if ("[Lstglc".indexOf(tag) >= 0) return Kind.REFERENCE;
    ErrorCode.INVALID_TAG.unless("ZBCSIFJDV".indexOf(tag) >= 0);
    return Kind.of(tag);
  }

  /** A value behind its tag. */
  Value value() {
    Kind kind = tag();
    return new Value(current, kind, bits(kind));
  }

  /** A value without a tag, for a variable of this type. It is good until the next safepoint. */
  long bitsFor(String descriptor) {
    Kind kind = Kind.of(descriptor.charAt(0));
    long bits = bits(kind);
    ErrorCode.TYPE_MISMATCH.unless(
        kind != Kind.REFERENCE
            || bits == 0
            || Types.isSubtype(current.classOf((int) bits), descriptor));
    return bits;
  }

  private long bits(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> readBoolean() ? 1 : 0;
      case BYTE -> (byte) readByte();
      case CHAR -> next(Character.BYTES).getChar();
      case SHORT -> next(Short.BYTES).getShort();
      case INT, FLOAT -> readInt();
      case LONG, DOUBLE -> readLong();
      case REFERENCE -> reference();
      case VOID -> 0;
    };
  }
}
