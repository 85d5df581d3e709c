package dev.belljar.vm.runtime;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.GuestObject;
import org.jspecify.annotations.Nullable;

/**
 * A guest reference, perhaps null, that the collector keeps up to date. Using a null one throws the
 * guest's {@code NullPointerException}. Fields are named as the JDK declares them.
 */
public final class Handle implements GuestObject {
  private final GuestThread thread;
  private @Ref int reference;

  Handle(GuestThread thread, @Ref int reference) {
    this.thread = thread;
    this.reference = reference;
  }

  /**
   * Beware of {@code f(handle.ref(), allocate())}: the first argument is stale by the time of the
   * call.
   */
  @Override
  public @Ref int ref() {
    return reference;
  }

  public void set(@Ref int other) {
    reference = other;
  }

  @Override
  public boolean isNull() {
    return reference == 0;
  }

  public @Ref int nonNull() {
    if (reference == 0) throw thread.raise(Exceptions.NULL_POINTER, null);
    return reference;
  }

  public long address() {
    return Layout.address(nonNull());
  }

  @Override
  public VmClass type() {
    return thread.classOf(nonNull());
  }

  public boolean isInstanceOf(VmClass other) {
    return reference != 0 && type().isSubtypeOf(other);
  }

  /** Any field, in the form that calls pass it. */
  public long get(VmField field) {
    return thread.memory.get(field.kind(), address() + field.offset());
  }

  public void put(VmField field, long value) {
    thread.put(field.kind(), address() + field.offset(), value);
  }

  /** A field of any integral type up to {@code int}. */
  @Override
  public int getInt(String field) {
    return (int) getLong(field);
  }

  public long getLong(String field) {
    return get(type().field(field));
  }

  public boolean getBoolean(String field) {
    return getLong(field) != 0;
  }

  @Override
  public Handle getObject(String field) {
    return thread.handle(getInt(field));
  }

  public @Nullable String getString(String field) {
    return Strings.readNullable(thread, getInt(field));
  }

  /** Sets a field of any integral type, or to a {@code @Ref int}. */
  @Override
  public void put(String field, long value) {
    put(type().field(field), value);
  }

  public void put(String field, boolean value) {
    put(field, value ? 1 : 0);
  }

  public void put(String field, Handle value) {
    put(field, value.reference);
  }

  public void putString(String field, @Nullable String value) {
    put(field, value == null ? 0 : Strings.create(thread, value));
  }

  public int length() {
    return thread.memory.arrayLength(nonNull());
  }

  /** An element of any array, in the form that calls pass it. */
  public long element(int index) {
    Kind kind = elementKind();
    return thread.memory.get(kind, elementAddress(index, 1, kind));
  }

  public Handle objectElement(int index) {
    return thread.handle((int) element(index));
  }

  /** Sets an element of any array. The caller answers for the type of a reference. */
  public void setElement(int index, long value) {
    Kind kind = elementKind();
    thread.put(kind, elementAddress(index, 1, kind), value);
  }

  public void setElement(int index, Handle value) {
    setElement(index, value.reference);
  }

  /** A copy of a {@code byte[]}. */
  public byte[] bytes() {
    return bytes(0, length());
  }

  public byte[] bytes(int offset, int length) {
    return thread.memory.read(elementAddress(offset, length, Kind.BYTE), length);
  }

  private Kind elementKind() {
    VmClass type = type();
    if (!type.isArray()) throw new CorruptGuestError("a " + type + " was passed as an array");
    return type.component().kind();
  }

  private long elementAddress(int index, int count, Kind kind) {
    if ((index | count) < 0 || index > length() - count)
      throw Exceptions.indexOutOfBounds(thread, index, length());
    return Layout.element(reference, index, kind.shift());
  }

  /** The content of a {@code String}. */
  public String string() {
    return Strings.read(thread, nonNull());
  }

  /**
   * Calls an instance method, selected by this object's class. See {@link Calls} for the arguments.
   */
  public long call(String name, String descriptor, @Nullable Object... arguments) {
    return Calls.virtual(thread, this, name, descriptor, arguments);
  }

  public Handle callObject(String name, String descriptor, @Nullable Object... arguments) {
    return thread.handle((int) call(name, descriptor, arguments));
  }
}
