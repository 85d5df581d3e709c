package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.InnerClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import java.lang.reflect.Modifier;
import java.util.List;
import org.objectweb.asm.Opcodes;

/**
 * The {@code Class} objects of an isolate, which also hold their classes' statics and constants.
 */
public final class Mirrors {
  private Mirrors() {}

  /** The class's mirror, made on first use. */
  public static @Ref int of(GuestThread thread, VmClass type) {
    int mirror = existing(thread, type);
    return mirror != 0 ? mirror : create(thread, type);
  }

  /** A {@code Class[]}. */
  public static Handle arrayOf(GuestThread thread, List<VmClass> types) {
    return Allocation.arrayOf(
        thread, thread.known().mirror, types.size(), i -> of(thread, types.get(i)));
  }

  /** Null if the isolate has not needed the mirror yet. */
  public static @Ref int existing(Mutator thread, VmClass type) {
    return thread.memory.getIntVolatile(Layout.mirrorSlot(type.id()));
  }

  public static VmClass classOf(ThreadContext thread, @Ref int mirror) {
    return thread.classes.get(Raw.getInt(thread.pointer(mirror) + Layout.MIRRORED_CLASS_ID));
  }

  /**
   * Reads a static field of a JDK class, in the form that calls pass it, without initialising the
   * class.
   */
  public static long getStatic(GuestThread thread, String className, String name) {
    VmField field = staticField(thread, className, name);
    return thread.memory.get(
        field.kind(), Layout.address(of(thread, field.holder())) + field.offset());
  }

  /**
   * The mirror must exist already if the value is a reference, or making it could leave that stale.
   */
  public static void putStatic(GuestThread thread, String className, String name, long value) {
    VmField field = staticField(thread, className, name);
    thread.put(field.kind(), Layout.address(of(thread, field.holder())) + field.offset(), value);
  }

  private static VmField staticField(GuestThread thread, String className, String name) {
    for (VmField field : thread.jdkClass(className).fields())
      if (field.isStatic() && field.name().equals(name)) return field;
    throw new IllegalArgumentException(className + " has no static field " + name);
  }

  private static @Ref int create(GuestThread thread, VmClass type) {
    try (var _ = thread.scope()) {
      Handle component = thread.handle(type.isArray() ? of(thread, type.component()) : 0);
      int size = type.layout().mirrorSize();
      Handle mirror = thread.handle(Allocation.object(thread, thread.known().mirror, size));
      Memory memory = thread.memory;
      memory.putInt(mirror.address() + Layout.MIRRORED_CLASS_ID, type.id());
      memory.putInt(mirror.address() + Layout.MIRROR_SIZE, size);
      memory.putInt(
          mirror.address() + Layout.MIRROR_REFERENCE_COUNT, type.layout().mirrorReferenceCount());
      mirror.put("componentType", component);
      mirror.put("primitive", type.isPrimitive());
      mirror.put("modifiers", modifiers(type));
      mirror.put("classLoader", thread.isolate().loaders().objectOf(type.loaderId()));
      mirror.put("module", thread.isolate().modules().objectOf(thread, type));
      int winner = memory.compareAndExchangeInt(Layout.mirrorSlot(type.id()), 0, mirror.ref());
      memory.markCard(Layout.mirrorSlot(type.id()));
      if (winner == 0 && type.isOfImage() && type.hasFile()) noteFirstUse(thread, type);
      return winner == 0 ? mirror.ref() : winner;
    }
  }

  /** Each isolate reports a class of the image as loaded when it first uses it. */
  private static void noteFirstUse(GuestThread thread, VmClass type) {
    String source = "jrt:/" + type.origin().imageModule();
    for (IsolateListener each : thread.isolate().listeners()) each.loaded(thread, type, source);
  }

  /**
   * What {@code Class.getModifiers} reports: a nested class's flags are those in {@code
   * InnerClasses}.
   */
  public static int modifiers(VmClass type) {
    if (type.isArray()) {
      return modifiers(type.elementType())
              & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE)
          | Modifier.ABSTRACT
          | Modifier.FINAL;
    }
    int flags = type.accessFlags();
    if (type.hasFile()) {
      for (InnerClass inner : type.file().attributes().innerClasses()) {
        int index = inner.innerClassIndex();
        if (index == type.pool().thisClassIndex()
            || type.pool().className(index).equals(type.name())) {
          flags = inner.accessFlags();
          break;
        }
      }
    }
    return flags & ~Opcodes.ACC_SUPER & Short.MAX_VALUE;
  }
}
