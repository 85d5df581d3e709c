package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.BootstrapMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** An {@code InvokeDynamic} entry, as the spinners read it. */
final class DynamicSite {
  private final GuestThread thread;
  private final VmClass caller;
  private final ConstantPool pool;
  private final int index;
  private final int mirrorOffset;
  private final BootstrapMethod entry;

  DynamicSite(GuestThread thread, VmClass caller, int index, int mirrorOffset) {
    this.mirrorOffset = mirrorOffset;
    this.thread = thread;
    this.caller = caller;
    this.pool = caller.pool();
    this.index = index;
    this.entry = caller.file().attributes().bootstrapMethods().get(pool.bootstrapIndex(index));
  }

  GuestThread thread() {
    return thread;
  }

  VmClass caller() {
    return caller.subject();
  }

  /** The revision of the caller that has the site. */
  VmClass source() {
    return caller;
  }

  /** Tells the site from the caller's others, even from those with the same pool entry. */
  int mirrorOffset() {
    return mirrorOffset;
  }

  ConstantPool pool() {
    return pool;
  }

  String name() {
    return pool.memberName(index);
  }

  String descriptor() {
    return pool.memberDescriptor(index);
  }

  /** The class, name and descriptor of a static bootstrap method of the JDK; otherwise empty. */
  String bootstrap() {
    int member = pool.referenceIndex(entry.methodHandleIndex());
    String owner = pool.className(pool.memberClassIndex(member));
    if (pool.referenceKind(entry.methodHandleIndex()) != Opcodes.H_INVOKESTATIC
        || pool.tag(member) != ConstantPool.METHOD_REF
        || !owner.startsWith("java/")) return "";
    return owner + "." + pool.memberName(member) + pool.memberDescriptor(member);
  }

  int argumentCount() {
    return entry.argumentIndices().size();
  }

  /** The pool index of a static argument. */
  int argument(int position) {
    return entry.argumentIndices().get(position);
  }

  /** Whether there is a static argument of this kind at the position. */
  boolean has(int position, int tag) {
    return position < argumentCount() && pool.tag(argument(position)) == tag;
  }

  VmClass classArgument(int position) {
    return Resolver.resolveClass(thread, caller, argument(position));
  }

  /**
   * The parameter types and then the return type, loaded and checked as for a {@code MethodType}.
   */
  List<VmClass> types(String methodDescriptor) {
    return Constants.typesOf(thread, caller, methodDescriptor);
  }
}
