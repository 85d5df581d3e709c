package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classfile.FieldInfo;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** A field and its place: an offset into an instance or, if it is static, into the mirror. */
public final class VmField {
  private final VmClass holder;
  private final VmClass source;
  private final String name;
  private final String descriptor;
  private final Kind kind;
  private @Nullable FieldInfo info;
  private final int slot;
  private int offset;
  private volatile boolean pinned;

  VmField(
      VmClass holder,
      VmClass source,
      int slot,
      String name,
      String descriptor,
      @Nullable FieldInfo info) {
    this.holder = holder;
    this.source = source;
    this.slot = slot;
    this.name = name;
    this.descriptor = descriptor;
    this.kind = Kind.of(descriptor.charAt(0));
    this.info = info;
  }

  public VmClass holder() {
    return holder;
  }

  /** The revision that added the field, or the holder. Its mirror holds a static's value. */
  public VmClass source() {
    return source;
  }

  /** The position among all fields that the holder has ever declared. */
  public int slot() {
    return slot;
  }

  void redeclare(FieldInfo declaration) {
    info = declaration;
  }

  public String name() {
    return name;
  }

  public String descriptor() {
    return descriptor;
  }

  public Kind kind() {
    return kind;
  }

  public int offset() {
    return offset;
  }

  /** Only while its class is laid out, or a hot swap moves its values too. */
  public void placeAt(int offset) {
    this.offset = offset;
  }

  /** The offset, for a guest that may keep it. No hot swap can move the field afterwards. */
  public int pinnedOffset() {
    pinned = true;
    return offset;
  }

  public boolean isPinned() {
    return pinned;
  }

  /** The declaration, or null if the VM injected the field. */
  public @Nullable FieldInfo info() {
    return info;
  }

  public int accessFlags() {
    return info == null ? Modifier.PRIVATE : info.accessFlags();
  }

  public boolean isStatic() {
    return Modifier.isStatic(accessFlags());
  }

  public boolean isFinal() {
    return Modifier.isFinal(accessFlags());
  }

  public boolean isVolatile() {
    return Modifier.isVolatile(accessFlags());
  }

  @Override
  public String toString() {
    return holder.binaryName() + "." + name;
  }
}
