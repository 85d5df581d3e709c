package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.explain.LiveObjects;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** JDWP's command sets ReferenceType, ClassType, ArrayType and InterfaceType. */
final class TypeCommands {
  /** JDWP's mark of a synthetic member. */
  private static final int SYNTHETIC = 0xf0000000;

  /** The magic number, the versions and the count come before a class file's constant pool. */
  private static final int POOL_START = 10;

  private final Command command;
  private final GuestThread current;
  private final PacketReader in;
  private final PacketWriter out;
  private final VmClass type;

  TypeCommands(Command command) {
    this.command = command;
    current = command.thread();
    in = command.in();
    out = command.out();
    type = in.type();
  }

  void ofReferenceType(int number) {
    switch (number) {
      case 1 -> signature(out, type, false);
      case 2 -> out.object(current.isolate().loaders().objectOf(type.loaderId()));
      case 3 -> out.writeInt(Mirrors.modifiers(type) | (type.hasFile() ? Opcodes.ACC_SUPER : 0));
      case 4 -> fields(false);
      case 5 -> methods(false);
      case 6 -> ObjectCommands.getValues(command, type, null);
      case 7 -> out.string(present(file().attributes().sourceFile()));
      case 8 -> out.list(command.agent().types.all(current, this::isMember), out::taggedType);
      case 9 -> out.writeInt(Types.statusOf(current, type));
      case 10 -> out.list(type.isArray() ? List.of() : type.interfaces(), out::type);
      case 11 -> out.type(type);
      case 12 -> out.bytes(present(file().attributes().sourceDebugExtension()));
      case 13 -> signature(out, type, true);
      case 14 -> fields(true);
      case 15 -> methods(true);
      case 16 -> instances();
      case 17 -> classFileVersion();
      case 18 -> constantPool();
      case 19 -> out.object(current.isolate().modules().objectOf(current, type.elementType()));
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  void ofClassType(int number) {
    switch (number) {
      case 1 -> out.type(type.isInterface() ? null : type.superclass());
      case 2 -> ObjectCommands.setValues(command, type, null);
      case 3 -> Invocation.ofStatic(command, type, false);
      case 4 -> Invocation.ofStatic(command, type, true);
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  void ofArrayType(int number) {
    ErrorCode.NOT_IMPLEMENTED.unless(number == 1);
    ErrorCode.INVALID_CLASS.unless(type.isArray());
    int length = in.readInt();
    ErrorCode.ILLEGAL_ARGUMENT.unless(length >= 0);
    out.taggedObject(Allocation.array(current, type, length));
  }

  void ofInterfaceType(int number) {
    ErrorCode.NOT_IMPLEMENTED.unless(number == 1);
    Invocation.ofStatic(command, type, false);
  }

  private ClassFile file() {
    ErrorCode.ABSENT_INFORMATION.unless(type.hasFile());
    return type.current().file();
  }

  private static <T> T present(@Nullable T information) {
    if (information == null) throw ErrorCode.ABSENT_INFORMATION.failure();
    return information;
  }

  static void signature(PacketWriter out, VmClass type, boolean withGeneric) {
    out.string(type.descriptor());
    if (withGeneric)
      out.string(type.hasFile() ? type.current().file().attributes().signature() : null);
  }

  private void fields(boolean withGeneric) {
    out.list(
        Arrays.stream(type.fields()).filter(field -> field.info() != null).toList(),
        field -> {
          out.field(field);
          out.string(field.name());
          out.string(field.descriptor());
          if (withGeneric)
            out.string(Objects.requireNonNull(field.info()).attributes().signature());
          modifiers(field.accessFlags());
        });
  }

  private void methods(boolean withGeneric) {
    out.list(
        List.of(type.methods()),
        method -> {
          out.method(method);
          out.string(method.name());
          out.string(method.descriptor());
          if (withGeneric) out.string(method.info().attributes().signature());
          modifiers(method.accessFlags());
        });
  }

  private void modifiers(int flags) {
    out.writeInt((flags & Opcodes.ACC_SYNTHETIC) != 0 ? flags | SYNTHETIC : flags);
  }

  /** As on HotSpot, this goes by names, and leaves out anonymous classes. */
  private boolean isMember(VmClass other) {
    String prefix = type.name() + "$";
    return other.loaderId() == type.loaderId()
        && !other.isHidden()
        && other.name().startsWith(prefix)
        && other.name().substring(prefix.length()).matches("\\d*[^$\\d][^$]*");
  }

  private void instances() {
    int limit = ObjectCommands.limit(in);
    List<Handle> found = new ArrayList<>();
    LiveObjects.forEach(
        current,
        object -> {
          if (found.size() < limit && current.classOf(object) == type)
            found.add(current.handle(object));
        });
    out.taggedObjects(found);
  }

  private void classFileVersion() {
    out.writeInt(file().majorVersion());
    out.writeInt(file().minorVersion());
  }

  private void constantPool() {
    ConstantPool pool = file().pool();
    out.writeInt(pool.size());
    out.bytes(Arrays.copyOfRange(pool.bytes, POOL_START, pool.end));
  }
}
