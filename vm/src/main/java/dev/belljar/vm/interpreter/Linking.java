package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.linker.SharedLinks;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Objects;
import java.util.Set;

/**
 * Quickening: resolves instructions, and rewrites them to their quick forms. In shared code a link
 * may have a guard. The instruction then gets a form that only the outer loop runs, and that loop
 * tests the guard.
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
    if (code.isLinkedFor(thread, pc)) return;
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
      link(
          thread,
          code,
          pc,
          index,
          type,
          _ -> quicken(code, pc, type, Instruction.of(Quick.PUSH_MIRROR, type.id())));
    } else {
      // These are guest objects, and each isolate has its own in the holder's mirror.
      boolean inSlot = StackEffect.constantKind(holder.pool(), index) == Kind.REFERENCE;
      quicken(
          code,
          pc,
          holder,
          inSlot
              ? Instruction.of(Quick.PUSH_OBJECT, holder.layout().constantOffset(index))
              : Quick.SLOW);
    }
  }

  static VmField field(GuestThread thread, InterpretedCode code, int pc) {
    if (code.isLinkedFor(thread, pc)) return Objects.requireNonNull(code.field(pc));
    VmField field = Resolver.resolveField(thread, code.method(), pc);
    int opcode = code.body.opcode(pc);
    link(
        thread,
        code,
        pc,
        code.body.poolIndex(pc),
        field,
        isGuarded -> {
          if (field.isStatic()) code.cached[pc] = Layout.initializedSlot(field.source().id());
          quicken(
              code, pc, field, isGuarded ? Quick.ofAnyField(opcode) : Quick.ofField(opcode, field));
          Quick.fuse(code.quick, pc);
        });
    return field;
  }

  /** The class that the instruction tests for or makes an object of. */
  static VmClass type(GuestThread thread, InterpretedCode code, int pc) {
    if (code.isLinkedFor(thread, pc)) return Objects.requireNonNull(code.type(pc));
    int opcode = code.body.opcode(pc);
    int index = code.body.poolIndex(pc);
    VmClass named =
        opcode == NEWARRAY
            ? thread.engine().image().primitive(Kind.of("ZCFDBSIJ".charAt(index - T_BOOLEAN)))
            : Resolver.resolveClass(thread, code.method().source(), index);
    boolean makesArray = opcode == NEWARRAY || opcode == ANEWARRAY;
    VmClass type = makesArray ? thread.classes.arrayOf(named) : named;
    boolean rare = opcode == MULTIANEWARRAY || (opcode == NEW && !Allocation.isPlain(type));
    int quick = rare ? Quick.SLOW : Instruction.of(makesArray ? NEWARRAY : opcode, type.id());
    link(thread, code, pc, index, type, _ -> quicken(code, pc, type, quick));
    return type;
  }

  static VmClass caughtType(GuestThread thread, InterpretedCode code, Handler handler) {
    int place = code.placeOf(handler);
    if (code.isLinkedFor(thread, place)) return Objects.requireNonNull(code.type(place));
    VmClass type = Resolver.resolveClass(thread, code.method().source(), handler.catchTypeIndex());
    link(thread, code, place, handler.catchTypeIndex(), type, _ -> code.links[place] = type);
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
    boolean holds =
        link(
            thread,
            code,
            pc,
            code.body.poolIndex(pc),
            target,
            _ -> {
              code.profile.noteReached(pc);
              code.sites[pc] = new InvokeSite(thread, code, pc, target);
              code.quick[pc] = Quick.INVOKE;
            });
    InvokeSite site = holds ? code.sites[pc] : null;
    return site != null
        ? site
        : new InvokeSite(thread, Divergence.successorOf(thread, code), pc, target);
  }

  /** Writes a link into the code. */
  private interface Writer {
    void write(boolean isGuarded);
  }

  /**
   * Links an instruction or a handler to what it has resolved to in this isolate. Returns false if
   * the code is shared and has, or would need, a link that does not hold here.
   */
  private static boolean link(
      GuestThread thread,
      InterpretedCode code,
      int place,
      int index,
      Object resolved,
      Writer writer) {
    if (thread.isolate().owns(code.method())) {
      writer.write(false);
      return true;
    }
    Guard guard = SharedLinks.guardOf(thread, code.method().source(), index, resolved);
    if (guard == null || !thread.guards.add(guard)) {
      Divergence.resolve(thread, code, null);
      return false;
    }
    Guard first;
    synchronized (code) {
      if (!code.isLinked(place)) {
        if (guard != Guard.ALWAYS) Objects.requireNonNull(code.guards)[place] = guard;
        Raw.UNSAFE.storeStoreFence();
        writer.write(guard != Guard.ALWAYS);
      }
      first = Objects.requireNonNullElse(code.guardAt(place), Guard.ALWAYS);
    }
    if (first != guard) Divergence.resolve(thread, code, first);
    return first == guard;
  }

  private static void quicken(InterpretedCode code, int pc, Object link, int quick) {
    // Once the instruction is quick, the interpreter no longer notices its first run.
    code.profile.noteReached(pc);
    code.links[pc] = link;
    Raw.UNSAFE.storeStoreFence();
    code.quick[pc] = quick;
  }
}
