package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Set;

/**
 * Quickening: resolves instructions, and rewrites them to their quick forms. An instruction whose
 * class is not shared by all who share the method stays as it is, and is resolved each time it
 * runs.
 */
public final class Linking {
  private Linking() {}

  /** Returns false if the instruction needs the slow path for its first run. */
  static boolean quickenPlain(InterpretedCode code, int pc) {
    int quick = Quick.ofPlain(code.body, pc);
    if (quick == Quick.UNLINKED) return false;
    setFirstForm(code, pc, quick);
    // The second instruction of a fused pair is skipped, but the profile must show it as
    // reached.
    if (Instruction.opcode(quick) == Quick.LOAD_TWO)
      setFirstForm(code, pc + 1, Quick.ofSingleLoad(code.body, pc + 1));
    return true;
  }

  static void setFirstForm(InterpretedCode code, int pc, int quick) {
    code.profile.noteReached(pc);
    Quick.setFirst(code.quick, pc, quick);
  }

  /** Links what can be linked {@link #quietly}, so that the compiler can include it. */
  public static void linkUnreached(GuestThread thread, InterpretedCode code) {
    for (int pc = 0; pc < code.body.length(); pc++) quietly(thread, code, pc);
  }

  /**
   * Links an instruction that has not run, if the guest cannot tell: no loader is asked, and no
   * error is thrown.
   */
  static void quietly(GuestThread thread, InterpretedCode code, int pc) {
    int opcode = code.body.opcode(pc);
    if (code.isLinked(pc)) return;
    ConstantPool pool = code.body.pool();
    int index = code.body.poolIndex(pc);
    try (var _ = thread.scope()) {
      switch (opcode) {
        case LDC -> {
          if (pool.tag(index) == ConstantPool.STRING
              || (pool.tag(index) == ConstantPool.CLASS && isLoaded(thread, code, index)))
            constant(thread, code, pc);
        }
        case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> {
          if (isLoaded(thread, code, pool.memberClassIndex(index))) field(thread, code, pc);
        }
        case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> {
          int owner = pool.memberClassIndex(index);
          if (isLoaded(thread, code, owner)
              && !VmMethod.declaresPolymorphicMethods(pool.className(owner)))
            prepareCallee(thread, call(thread, code, pc));
        }
        case NEW, ANEWARRAY, MULTIANEWARRAY, CHECKCAST, INSTANCEOF -> {
          if (isLoaded(thread, code, index)) type(thread, code, pc);
        }
        case NEWARRAY -> type(thread, code, pc);
        default -> {}
      }
    } catch (GuestException failsAgainWhenItRuns) {
      thread.takeException();
    }
  }

  /**
   * Has the instructions that name one of these members resolved again. The world must be stopped.
   */
  public static void undo(InterpretedCode code, Set<String> methodNames, Set<String> fieldNames) {
    for (int pc = 0; pc < code.quick.length; pc++) {
      int opcode = code.body.opcode(pc);
      if (opcode < GETSTATIC || opcode > INVOKEINTERFACE || !code.isLinked(pc)) continue;
      String name = code.body.pool().memberName(code.body.poolIndex(pc));
      if (opcode > PUTFIELD) {
        if (methodNames.contains(name)) code.sites[pc] = null;
      } else if (fieldNames.contains(name)) {
        code.links[pc] = null;
        Quick.unlink(code.quick, pc);
      }
    }
  }

  /** Binds a native callee, so that the compiler can tell whether it is a leaf. */
  private static void prepareCallee(GuestThread thread, InvokeSite site) {
    if (site.target() instanceof CallTarget.Direct(VmMethod method, var _) && method.isNative())
      thread.prepare(method);
  }

  private static boolean isLoaded(GuestThread thread, InterpretedCode code, int classIndex) {
    return ClassLoading.findLoaded(
            thread, code.method().source(), code.body.pool().className(classIndex))
        != null;
  }

  static void constant(GuestThread thread, InterpretedCode code, int pc) {
    VmClass holder = code.method().source();
    int index = code.body.poolIndex(pc);
    if (holder.pool().tag(index) == ConstantPool.CLASS) {
      VmClass type = Resolver.resolveClass(thread, holder, index);
      link(thread, code, pc, type, type, Instruction.of(Quick.PUSH_MIRROR, type.id()));
    } else {
      boolean inSlot = StackEffect.constantKind(holder.pool(), index) == Kind.REFERENCE;
      link(
          thread,
          code,
          pc,
          holder,
          holder,
          inSlot
              ? Instruction.of(Quick.PUSH_OBJECT, holder.layout().constantOffset(index))
              : Quick.SLOW);
    }
  }

  static VmField field(GuestThread thread, InterpretedCode code, int pc) {
    VmField field = code.field(pc);
    if (field != null) return field;
    field = Resolver.resolveField(thread, code.method(), pc);
    if (field.isStatic() && thread.engine().mayLink(code.method().holder(), field.holder()))
      code.cached[pc] = Layout.initializedSlot(field.source().id());
    link(thread, code, pc, field, field.holder(), Quick.ofField(code.body.opcode(pc), field));
    Quick.fuse(code.quick, pc);
    return field;
  }

  /** The class that the instruction tests for or makes an object of. */
  static VmClass type(GuestThread thread, InterpretedCode code, int pc) {
    VmClass type = code.type(pc);
    if (type != null) return type;
    int opcode = code.body.opcode(pc);
    int index = code.body.poolIndex(pc);
    if (opcode == NEWARRAY)
      type = thread.engine().image().arrayOf(Kind.of("ZCFDBSIJ".charAt(index - T_BOOLEAN)));
    else type = Resolver.resolveClass(thread, code.method().source(), index);
    if (opcode == ANEWARRAY) type = thread.classes.arrayOf(type);
    boolean rare = opcode == MULTIANEWARRAY || (opcode == NEW && !Allocation.isPlain(type));
    link(
        thread,
        code,
        pc,
        type,
        type,
        rare ? Quick.SLOW : Instruction.of(opcode == ANEWARRAY ? NEWARRAY : opcode, type.id()));
    return type;
  }

  static InvokeSite invoke(GuestThread thread, InterpretedCode code, long fp, int pc) {
    try (var _ = code.enterVm(thread, fp, pc)) {
      return call(thread, code, pc);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private static InvokeSite call(GuestThread thread, InterpretedCode code, int pc) {
    CallTarget target = Resolver.resolveCall(thread, code.method(), pc);
    InvokeSite site = new InvokeSite(code, pc, target);
    if (site.isShareable(thread) && holdsForAll(code, pc)) {
      code.profile.noteReached(pc);
      code.sites[pc] = site;
      code.quick[pc] = Quick.INVOKE;
    }
    return site;
  }

  private static void link(
      GuestThread thread, InterpretedCode code, int pc, Object link, VmClass owner, int quick) {
    if (!thread.engine().mayLink(code.method().holder(), owner) || !holdsForAll(code, pc)) return;
    // Once the instruction is quick, the interpreter no longer notices its first run.
    code.profile.noteReached(pc);
    code.links[pc] = link;
    Raw.UNSAFE.storeStoreFence();
    code.quick[pc] = quick;
  }

  private static boolean holdsForAll(InterpretedCode code, int pc) {
    VmClass holder = code.method().source();
    if (!holder.realm().isSnapshot() || code.body.opcode(pc) == NEWARRAY) return true;
    int index = code.body.poolIndex(pc);
    return switch (holder.pool().tag(index)) {
      case ConstantPool.CLASS,
          ConstantPool.FIELD_REF,
          ConstantPool.METHOD_REF,
          ConstantPool.INTERFACE_METHOD_REF ->
          Resolver.holdsForAll(holder, index);
      default -> true; // These resolve to guest objects, which each isolate has its own of.
    };
  }
}
