package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import org.jspecify.annotations.Nullable;

/**
 * The constants that annotations refer to. A pool's {@code constantPoolOop} is the mirror of its
 * class's current revision.
 */
@NativesOf({"java/lang/Class", ConstantPoolNatives.POOL})
final class ConstantPoolNatives {
  static final String POOL = "jdk/internal/reflect/ConstantPool";

  private ConstantPoolNatives() {}

  @Native
  static @Nullable Handle getConstantPool(GuestThread thread, VmClass type) {
    if (!type.hasFile()) return null;
    Handle pool = Calls.construct(thread, POOL, "()V");
    pool.put("constantPoolOop", Mirrors.of(thread, thread.overlays.current(type)));
    return pool;
  }

  @Native
  static int getSize0(@Ref int self, VmClass owner) {
    return owner.pool().size();
  }

  @Native
  static byte getTagAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return (byte) check(thread, owner.pool(), index, owner.pool().tag(index)).tag(index);
  }

  @Native
  static VmClass getClassAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    check(thread, owner.pool(), index, ConstantPool.CLASS);
    return Resolver.resolveClass(thread, owner, index);
  }

  @Native
  static int getIntAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return check(thread, owner.pool(), index, ConstantPool.INTEGER).intBits(index);
  }

  @Native
  static long getLongAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return check(thread, owner.pool(), index, ConstantPool.LONG).longBits(index);
  }

  @Native
  static float getFloatAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return Float.intBitsToFloat(
        check(thread, owner.pool(), index, ConstantPool.FLOAT).intBits(index));
  }

  @Native
  static double getDoubleAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return Double.longBitsToDouble(
        check(thread, owner.pool(), index, ConstantPool.DOUBLE).longBits(index));
  }

  @Native
  static @Ref int getStringAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return Strings.intern(
        thread, check(thread, owner.pool(), index, ConstantPool.STRING).string(index));
  }

  @Native
  static String getUTF8At0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return check(thread, owner.pool(), index, ConstantPool.UTF8).utf8(index);
  }

  /**
   * The class, name and descriptor of a member. Libraries read these to find what a lambda calls.
   */
  @Native
  static String[] getMemberRefInfoAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    ConstantPool pool = checkMember(thread, owner.pool(), index);
    return new String[] {
      pool.className(pool.memberClassIndex(index)),
      pool.memberName(index),
      pool.memberDescriptor(index)
    };
  }

  @Native
  static int getClassRefIndexAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    return checkMember(thread, owner.pool(), index).memberClassIndex(index);
  }

  @Native
  static @Nullable VmClass getClassAtIfLoaded0(
      GuestThread thread, @Ref int self, VmClass owner, int index) {
    return ClassLoading.findLoaded(
        thread, owner, check(thread, owner.pool(), index, ConstantPool.CLASS).className(index));
  }

  @Native
  static Handle getMethodAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    ConstantPool pool = owner.pool();
    check(
        thread,
        pool,
        index,
        pool.tag(index) == ConstantPool.INTERFACE_METHOD_REF
            ? ConstantPool.INTERFACE_METHOD_REF
            : ConstantPool.METHOD_REF);
    VmMethod method =
        Members.findMethod(
            Resolver.resolveClass(thread, owner, pool.memberClassIndex(index)),
            pool.memberName(index),
            pool.memberDescriptor(index));
    if (method == null)
      throw thread.raise("java/lang/RuntimeException", "Unable to look up method in target class");
    return ReflectedMembers.reflect(thread, method);
  }

  @Native
  static Handle getFieldAt0(GuestThread thread, @Ref int self, VmClass owner, int index) {
    ConstantPool pool = check(thread, owner.pool(), index, ConstantPool.FIELD_REF);
    VmField field =
        Members.findField(
            Resolver.resolveClass(thread, owner, pool.memberClassIndex(index)),
            pool.memberName(index),
            pool.memberDescriptor(index));
    if (field == null)
      throw thread.raise("java/lang/RuntimeException", "Unable to look up field in target class");
    return ReflectedMembers.reflect(thread, field);
  }

  @Native
  static @Nullable Handle getMethodAtIfLoaded0(
      GuestThread thread, @Ref int self, VmClass owner, int index) {
    return isHolderLoaded(thread, owner, index) ? getMethodAt0(thread, 0, owner, index) : null;
  }

  @Native
  static @Nullable Handle getFieldAtIfLoaded0(
      GuestThread thread, @Ref int self, VmClass owner, int index) {
    return isHolderLoaded(thread, owner, index) ? getFieldAt0(thread, 0, owner, index) : null;
  }

  private static boolean isHolderLoaded(GuestThread thread, VmClass owner, int index) {
    return getClassAtIfLoaded0(thread, 0, owner, getClassRefIndexAt0(thread, 0, owner, index))
        != null;
  }

  @Native
  static int getNameAndTypeRefIndexAt0(
      GuestThread thread, @Ref int self, VmClass owner, int index) {
    ConstantPool pool = owner.pool();
    return (pool.tag(index) == ConstantPool.INVOKE_DYNAMIC
            ? pool
            : checkMember(thread, pool, index))
        .secondIndex(index);
  }

  @Native
  static String[] getNameAndTypeRefInfoAt0(
      GuestThread thread, @Ref int self, VmClass owner, int index) {
    ConstantPool pool = check(thread, owner.pool(), index, ConstantPool.NAME_AND_TYPE);
    return new String[] {pool.utf8(pool.firstIndex(index)), pool.utf8(pool.secondIndex(index))};
  }

  private static ConstantPool checkMember(GuestThread thread, ConstantPool pool, int index) {
    int tag = pool.tag(index);
    return check(
        thread,
        pool,
        index,
        tag == ConstantPool.METHOD_REF || tag == ConstantPool.INTERFACE_METHOD_REF
            ? tag
            : ConstantPool.FIELD_REF);
  }

  /** Returns the pool if it has an entry of this kind at the index. */
  static ConstantPool check(GuestThread thread, ConstantPool pool, int index, int tag) {
    if (index <= 0 || index >= pool.size())
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    if (pool.tag(index) != tag)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
    return pool;
  }
}
