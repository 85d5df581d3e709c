package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.loading.ClassLoading;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A request to {@code LambdaMetafactory} that is known to succeed.
 *
 * @param interfaces the functional interface and then any markers
 * @param descriptors that of the interface's method and then those of any bridges
 * @param instantiated the descriptor that calls must really fit
 * @param kind the reference kind of the implementation
 * @param owner the class through which the implementation is named
 */
record Lambda(
    List<String> interfaces,
    List<String> descriptors,
    String instantiated,
    int kind,
    VmClass owner,
    VmMethod implementation,
    boolean serializable) {
  static final String SERIALIZABLE = "java/io/Serializable";

  // The flags of altMetafactory.
  private static final int FLAG_SERIALIZABLE = 1;
  private static final int FLAG_MARKERS = 2;
  private static final int FLAG_BRIDGES = 4;

  /**
   * Loads the classes that real linkage would, in its order. Null if the request is unusual or
   * wrong.
   */
  static @Nullable Lambda read(DynamicSite site, boolean extended) {
    if (!site.has(0, ConstantPool.METHOD_TYPE)
        || !site.has(1, ConstantPool.METHOD_HANDLE)
        || !site.has(2, ConstantPool.METHOD_TYPE)) return null;
    ConstantPool pool = site.pool();
    int kind = pool.referenceKind(site.argument(1));
    int member = pool.referenceIndex(site.argument(1));
    String result = Descriptors.returnType(site.descriptor());
    if (kind < Opcodes.H_INVOKEVIRTUAL || !result.startsWith("L") || site.name().startsWith("<"))
      return null;
    // The image's sites are right, so their types need not even be loaded.
    boolean checked = !ClassLoading.isTrusted(site.caller());
    List<String> descriptors = new ArrayList<>(List.of(pool.methodType(site.argument(0))));
    if (checked) {
      site.types(site.descriptor());
      site.types(descriptors.getFirst());
    }
    VmClass owner = Resolver.ownerOf(site.thread(), site.source(), member);
    if (checked) site.types(pool.memberDescriptor(member));
    VmMethod implementation =
        Resolver.method(site.thread(), site.source(), member, MemberResolution.opcodeOf(kind));
    if (checked) site.thread().engine().linker().link(site.thread(), owner);

    List<String> interfaces = new ArrayList<>(List.of(result.substring(1, result.length() - 1)));
    int flags = extended && site.has(3, ConstantPool.INTEGER) ? pool.intBits(site.argument(3)) : 0;
    int next = extended ? 4 : 3;
    if ((flags & FLAG_MARKERS) != 0) next = readList(site, next, ConstantPool.CLASS, interfaces);
    if ((flags & FLAG_BRIDGES) != 0)
      next = readList(site, next, ConstantPool.METHOD_TYPE, descriptors);
    if (next != site.argumentCount() || (extended && !site.has(3, ConstantPool.INTEGER)))
      return null;
    boolean serializable = (flags & FLAG_SERIALIZABLE) != 0;
    if (serializable && !anySerializable(site, interfaces)) interfaces.add(SERIALIZABLE);
    Lambda lambda =
        new Lambda(
            interfaces,
            descriptors,
            pool.methodType(site.argument(2)),
            kind,
            owner,
            implementation,
            serializable);
    return lambda.isCallableFromNestmate(site.caller()) && (!checked || lambda.isWellTyped(site))
        ? lambda
        : null;
  }

  /**
   * Reads a count and so many distinct arguments. Returns the next position, or one past all on a
   * mismatch.
   */
  private static int readList(DynamicSite site, int start, int tag, List<String> into) {
    int mismatch = site.argumentCount() + 1;
    int count =
        site.has(start, ConstantPool.INTEGER) ? site.pool().intBits(site.argument(start)) : -1;
    if (count < 0 || count > SpunCallSites.MAX_SLOTS) return mismatch;
    for (int position = start + 1; position <= start + count; position++) {
      if (!site.has(position, tag)) return mismatch;
      String text =
          tag == ConstantPool.CLASS
              ? site.classArgument(position).name()
              : site.pool().methodType(site.argument(position));
      if (into.contains(text)) return mismatch;
      into.add(text);
    }
    return start + count + 1;
  }

  static boolean anySerializable(DynamicSite site, List<String> interfaces) {
    VmClass serializable = site.thread().jdkClass(SERIALIZABLE);
    for (String name : interfaces)
      if (ClassLoading.resolve(site.thread(), site.caller(), name).isSubtypeOf(serializable))
        return true;
    return false;
  }

  boolean constructs() {
    return kind == Opcodes.H_NEWINVOKESPECIAL;
  }

  boolean hasReceiver() {
    return !constructs() && !implementation.isStatic();
  }

  /** The implementation as a function: with its receiver, or with the new object as its result. */
  String implementationDescriptor() {
    String descriptor = implementation.descriptor();
    if (constructs()) return descriptor.substring(0, descriptor.length() - 1) + owner.descriptor();
    return hasReceiver() ? "(" + owner.descriptor() + descriptor.substring(1) : descriptor;
  }

  /** A nestmate has the caller's rights, except those that come from its superclass. */
  private boolean isCallableFromNestmate(VmClass caller) {
    if (owner.isArray()
        || implementation.isSignaturePolymorphic()
        || (constructs() && owner.isAbstract())) return false;
    if (kind == Opcodes.H_INVOKESPECIAL)
      return implementation.isPrivate() && owner == caller && implementation.holder() == caller;
    return !implementation.isProtected() || implementation.holder().isInSameRuntimePackage(caller);
  }

  /** The rules of {@code LambdaMetafactory}. Each list of types ends with the result. */
  private boolean isWellTyped(DynamicSite site) {
    List<VmClass> dynamic = site.types(instantiated);
    List<VmClass> factory = site.types(site.descriptor());
    List<VmClass> target = site.types(implementationDescriptor());
    int captured = factory.size() - 1;
    int passed = dynamic.size() - 1;
    if (target.size() - 1 != captured + passed) return false;
    for (String name : interfaces)
      if (!ClassLoading.resolve(site.thread(), site.caller(), name).isInterface()) return false;
    for (int i = 0; i < captured + passed; i++) {
      VmClass given = i < captured ? factory.get(i) : dynamic.get(i - captured);
      boolean fits;
      if (i == 0 && hasReceiver()) fits = given.isSubtypeOf(owner);
      else
        fits =
            i < captured
                ? given == target.get(i)
                : Conversions.isImplicit(site.thread(), given, target.get(i));
      if (!fits) return false;
    }
    for (String descriptor : descriptors) {
      List<VmClass> erased = site.types(descriptor);
      if (erased.size() != dynamic.size()
          || Descriptors.parameterSlots(descriptor) > SpunCallSites.MAX_SLOTS) return false;
      for (int i = 0; i < erased.size(); i++)
        if (!dynamic.get(i).isSubtypeOf(erased.get(i))) return false;
    }
    return Conversions.canReturn(site.thread(), target.getLast(), dynamic.getLast());
  }
}
