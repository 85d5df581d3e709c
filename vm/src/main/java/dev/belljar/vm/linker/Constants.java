package dev.belljar.vm.linker;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.loading.Access;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.PrivateLinks;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.ArrayList;
import java.util.List;

/**
 * Loads constants (JVMS 5.1). Those that are objects are kept in the mirror of the class that has
 * them.
 */
public final class Constants {
  static final String NATIVES = "java/lang/invoke/MethodHandleNatives";

  /** The private link of a dynamic constant that is null, for which the slot must stay empty. */
  private static final Object NULL_CONSTANT = Boolean.FALSE;

  private Constants() {}

  /** The value of an {@code ldc}, in the form that calls pass it. */
  public static long load(GuestThread thread, VmClass from, int index) {
    ConstantPool pool = from.pool();
    return switch (pool.tag(index)) {
      case ConstantPool.INTEGER, ConstantPool.FLOAT -> pool.intBits(index);
      case ConstantPool.LONG, ConstantPool.DOUBLE -> pool.longBits(index);
      case ConstantPool.CLASS -> Mirrors.of(thread, Resolver.resolveClass(thread, from, index));
      case ConstantPool.DYNAMIC ->
          unbox(
              thread, object(thread, from, index), Kind.of(pool.memberDescriptor(index).charAt(0)));
      default -> object(thread, from, index);
    };
  }

  private static long unbox(GuestThread thread, @Ref int value, Kind kind) {
    if (kind == Kind.REFERENCE) return value;
    return thread.memory.get(
        kind, Layout.address(value) + thread.classOf(value).field("value").offset());
  }

  /** Any loadable constant as an object. */
  static @Ref int boxed(GuestThread thread, VmClass from, int index) {
    return switch (from.pool().tag(index)) {
      case ConstantPool.INTEGER -> Boxes.box(thread, Kind.INT, load(thread, from, index));
      case ConstantPool.FLOAT -> Boxes.box(thread, Kind.FLOAT, load(thread, from, index));
      case ConstantPool.LONG -> Boxes.box(thread, Kind.LONG, load(thread, from, index));
      case ConstantPool.DOUBLE -> Boxes.box(thread, Kind.DOUBLE, load(thread, from, index));
      case ConstantPool.CLASS -> (int) load(thread, from, index);
      default -> object(thread, from, index);
    };
  }

  private static @Ref int object(GuestThread thread, VmClass from, int index) {
    int offset = from.layout().constantOffset(index);
    int known = thread.memory.getIntVolatile(Layout.address(Mirrors.of(thread, from)) + offset);
    if (known != 0) return known;
    try (var _ = thread.scope()) {
      if (Links.getPrivate(thread, from, index) != null) return 0;
      Handle value;
      try {
        value = thread.handle(create(thread, from, index));
      } catch (GuestException e) {
        Links.putFailure(thread, from, index);
        throw e;
      }
      Links.getPrivate(thread, from, index); // Another thread may have failed first.
      return publish(thread, from, index, value);
    }
  }

  /** The first value to be published counts. */
  private static @Ref int publish(GuestThread thread, VmClass from, int index, Handle value) {
    long slot = Layout.address(Mirrors.of(thread, from)) + from.layout().constantOffset(index);
    PrivateLinks links = thread.isolate().loaders().links();
    synchronized (links) {
      if (thread.memory.getInt(slot) == 0 && links.get(from, index) == null) {
        if (value.isNull()) links.putIfAbsent(from, index, NULL_CONSTANT);
        else publish(thread, slot, value);
      }
      return thread.memory.getInt(slot);
    }
  }

  static void publish(GuestThread thread, long slot, Handle value) {
    thread.memory.putIntVolatile(slot, value.ref());
    thread.memory.markCard(slot);
  }

  private static @Ref int create(GuestThread thread, VmClass from, int index) {
    ConstantPool pool = from.pool();
    return switch (pool.tag(index)) {
      case ConstantPool.STRING -> Strings.intern(thread, pool.string(index));
      case ConstantPool.METHOD_TYPE -> methodType(thread, from, pool.methodType(index)).ref();
      case ConstantPool.METHOD_HANDLE -> methodHandle(thread, from, index);
      default -> dynamic(thread, from, index);
    };
  }

  static Handle methodType(GuestThread thread, VmClass from, String descriptor) {
    List<VmClass> types = typesOf(thread, from, descriptor);
    VmClass result = types.removeLast();
    Handle mirrors = Mirrors.arrayOf(thread, types);
    return thread.handle(
        (int)
            Calls.jdkStatic(
                thread,
                NATIVES,
                "findMethodHandleType",
                "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
                result,
                mirrors));
  }

  /** The parameter types and then the return type. JVMS 5.4.3.5: each must be accessible. */
  static List<VmClass> typesOf(GuestThread thread, VmClass from, String descriptor) {
    List<VmClass> types = new ArrayList<>();
    for (String each : Descriptors.parameters(descriptor))
      types.add(accessibleType(thread, from, each));
    types.add(accessibleType(thread, from, Descriptors.returnType(descriptor)));
    return types;
  }

  static VmClass accessibleType(GuestThread thread, VmClass from, String descriptor) {
    VmClass type = ClassLoading.resolveDescriptor(thread, from, descriptor);
    Access.check(thread, from.subject(), type);
    return type;
  }

  private static @Ref int methodHandle(GuestThread thread, VmClass from, int index) {
    ConstantPool pool = from.pool();
    int member = pool.referenceIndex(index);
    VmClass owner = Resolver.ownerOf(thread, from, member);
    String name = pool.memberName(member);
    String descriptor = pool.memberDescriptor(member);
    boolean isField = pool.tag(member) == ConstantPool.FIELD_REF;
    if (!isField
        && owner.isInterface() != (pool.tag(member) == ConstantPool.INTERFACE_METHOD_REF)) {
      String wanted =
          owner.isInterface()
              ? "CONSTANT_MethodRef and should be CONSTANT_InterfaceMethodRef"
              : "CONSTANT_InterfaceMethodRef and should be CONSTANT_MethodRef";
      throw MemberResolution.incompatible(
          thread,
          "Inconsistent constant pool data in classfile for class "
              + owner.name()
              + ". Method '"
              + Descriptors.javaName(Descriptors.returnType(descriptor))
              + " "
              + name
              + "("
              + Descriptors.javaParameters(descriptor)
              + ")' at index "
              + index
              + " is "
              + wanted);
    }
    Object type =
        isField
            ? ClassLoading.resolveDescriptor(thread, from, descriptor)
            : methodType(thread, from, descriptor);
    return (int)
        Calls.jdkStatic(
            thread,
            NATIVES,
            "linkMethodHandleConstant",
            "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
            from.subject(),
            pool.referenceKind(index),
            owner,
            thread.handle(Strings.intern(thread, name)),
            type);
  }

  private static @Ref int dynamic(GuestThread thread, VmClass from, int index) {
    Bootstrap bootstrap = Bootstrap.resolve(thread, from, index);
    return (int)
        Calls.jdkStatic(
            thread,
            NATIVES,
            "linkDynamicConstant",
            "(" + "Ljava/lang/Object;".repeat(5) + ")Ljava/lang/Object;",
            from.subject(),
            bootstrap.method(),
            bootstrap.name(),
            bootstrap.type(),
            bootstrap.arguments());
  }
}
