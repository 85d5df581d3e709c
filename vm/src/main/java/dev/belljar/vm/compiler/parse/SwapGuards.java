package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.compiler.support.Validity;
import dev.belljar.vm.interpreter.InvokeSite;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Isolate;
import org.objectweb.asm.Opcodes;

/**
 * Lets running frames notice a hot swap. Before an instruction whose meaning the compiler may have
 * fixed, the code tests whether it is still valid, and otherwise deoptimises. Code gets no such
 * guards while no isolate that runs it can change its classes.
 */
final class SwapGuards {
  /** These are in a class of their own, which most runs never load. */
  private static final class Methods {
    static final HostMethod HAS_ENDED = HostMethod.of(Validity.class, "hasEnded");
    static final HostMethod TRY_ALLOCATE = HostMethod.of(LeafCalls.class, "tryAllocate");
  }

  private final GraphBuilder builder;
  private final Validity validity;
  private final boolean needed;
  private final boolean jdkMayChange;
  private final boolean fieldsMayBeAdded;

  /** Counts the instructions so far at which a thread may stop, unknown to the graph. */
  private int stops;

  SwapGuards(Parser parser) {
    Isolate isolate = parser.thread.isolate();
    builder = parser.builder;
    validity = parser.request.validity();
    boolean isShared = !isolate.owns(parser.request.root().method());
    // A debugged isolate has other guards, which do until a swap changes more than method bodies.
    fieldsMayBeAdded =
        !isShared
            && isolate.options().swappable()
            && (isolate.debugger() == null || isolate.debugger().expectsNewMembers());
    jdkMayChange = isShared ? isolate.engine().isRedefinable() : isolate.isRedefinable();
    needed = jdkMayChange || fieldsMayBeAdded;
  }

  boolean jdkMayChange() {
    return jdkMayChange;
  }

  void dependOn(VmMethod callee) {
    if (needed || builder.debug != null) validity.dependOn(callee.holder());
  }

  void before(Activation frame) {
    if (!needed) return;
    // The test is reused like a load, until the next call or loop header. The guest cannot tell
    // a swap that happens during an allocation in between from one just after it, unless that
    // moves a field, or has missed the object that an old constructor is about to fill.
    if (mayMove(frame) || constructs(frame)) guard(frame, stops);
    else if (mayChangeMeaning(frame)) guard(frame, 0);
    if (mayAllocate(frame.body.opcode(frame.pc))) stops++;
  }

  private static boolean mayAllocate(int opcode) {
    return (opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.ANEWARRAY)
        || opcode == Opcodes.MULTIANEWARRAY;
  }

  private boolean constructs(Activation frame) {
    return fieldsMayBeAdded
        && frame.code.site(frame.pc) instanceof InvokeSite site
        && site.target() instanceof CallTarget.Direct(VmMethod callee, var _)
        && callee.isConstructor()
        && callee.holder().sharing() == Sharing.PRIVATE;
  }

  /** A new superclass may need the place of a field. */
  private boolean mayMove(Activation frame) {
    int opcode = frame.body.opcode(frame.pc);
    return fieldsMayBeAdded
        && (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD)
        && frame.code.field(frame.pc) instanceof VmField field
        && field.holder().sharing() == Sharing.PRIVATE
        && !field.holder().isHidden();
  }

  private void guard(Activation frame, int generation) {
    Node test = builder.graph.create(Op.HOST_FUNCTION, Kind.INT, builder.hostConstant(validity));
    test.number = generation;
    test.subject = Methods.HAS_ENDED;
    if (builder.placeLoad(test) != test) return;
    GraphBuilder.Cursor valid = builder.branch(test, Condition.NOT_EQUAL, builder.intConstant(0));
    frame.deoptimize();
    builder.resume(valid);
  }

  private boolean mayChangeMeaning(Activation frame) {
    int opcode = frame.body.opcode(frame.pc);
    boolean inJdk = frame.holder().isOfImage();
    if (opcode == Opcodes.INSTANCEOF || opcode == Opcodes.CHECKCAST || opcode == Opcodes.GETSTATIC)
      return fieldsMayBeAdded && !inJdk;
    InvokeSite site = frame.code.site(frame.pc);
    if (site == null) return false;
    // The guest's own calls into the JDK count too, because an enum's switch map may grow before
    // a call of ordinal().
    return jdkMayChange
        || !(site.target() instanceof CallTarget.Direct(VmMethod callee, var _))
        || !callee.holder().isOfImage()
        || !(inJdk || callee.isConstructor());
  }

  boolean mayGrow(VmClass type) {
    return fieldsMayBeAdded && !type.isOfImage() && !type.isHidden() && Allocation.isPlain(type);
  }

  /** Allocates an instance whose size is read at run time, since a swap may add fields. */
  Node newInstance(VmClass type) {
    Node constant = builder.hostConstant(type);
    Node object = builder.add(Op.HOST_CALL, Kind.REFERENCE, Methods.TRY_ALLOCATE, constant);
    return builder.describe(
        builder.add(Op.OR_ELSE, Kind.REFERENCE, HostMethods.INSTANCE, object, constant),
        ReferenceInfo.exactly(type));
  }
}
