package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method that a debugger has a halted thread run. The command is answered when it returns. */
final class Invocation {
  private static final int SINGLE_THREADED = 1;
  private static final int NONVIRTUAL = 2;

  final Session session;
  private final int commandId;
  private final VmMethod method;
  private final @Nullable Value receiver;
  private final List<Value> arguments = new ArrayList<>();
  private final int options;
  boolean hasBegun;

  /**
   * Reads the rest of a command, from the method on.
   *
   * @param type a class that has the method
   * @param receiver null for a static method and for a constructor
   */
  private Invocation(Command command, VmClass type, @Nullable Handle receiver, boolean constructs) {
    PacketReader in = command.in();
    session = command.session();
    commandId = command.id();
    method = in.method();
    ErrorCode.INVALID_METHODID.unless(
        type.isSubtypeOf(method.holder())
            && !method.name().equals("<clinit>")
            && !method.isSignaturePolymorphic()
            && method.isConstructor() == constructs
            && method.isStatic() == (receiver == null && !constructs));
    ErrorCode.INVALID_CLASS.unless(!constructs || type.shape() != Shape.MIRROR);
    this.receiver =
        receiver == null ? null : new Value(command.thread(), Kind.REFERENCE, receiver.ref());
    List<String> parameters = Descriptors.parameters(method.descriptor());
    ErrorCode.ILLEGAL_ARGUMENT.unless(in.count() == parameters.size());
    for (String parameter : parameters) {
      arguments.add(in.value());
      ErrorCode.TYPE_MISMATCH.unless(arguments.getLast().fits(command.thread(), parameter));
    }
    options = in.readInt();
  }

  static void ofStatic(Command command, VmClass type, boolean constructs) {
    DebuggedThread thread = command.in().thread();
    new Invocation(command, type, null, constructs).start(command, thread);
  }

  static void on(Command command, Handle receiver) {
    DebuggedThread thread = command.in().thread();
    command.in().type();
    new Invocation(command, receiver.type(), receiver, false).start(command, thread);
  }

  private void start(Command command, DebuggedThread thread) {
    thread.order(this);
    command.answerLater();
    session.agent.suspensions.add(resumed(thread), -1);
  }

  private @Nullable DebuggedThread resumed(DebuggedThread invoker) {
    return (options & SINGLE_THREADED) != 0 ? invoker : null;
  }

  /** Returns what suspends the threads again, and answers the command. */
  Runnable run(DebuggedThread invoker) {
    GuestThread guest = invoker.guest;
    Kind kind = method.isConstructor() ? Kind.REFERENCE : method.signature().result();
    Handle thrown = guest.handle(0);
    long bits = 0;
    try {
      bits = call(guest);
    } catch (GuestException e) {
      thrown.set(guest.takeException());
    }
    Value result = new Value(guest, kind, bits);
    arguments.forEach(Value::release);
    if (receiver != null) receiver.release();
    return () -> {
      PacketWriter out = new PacketWriter(guest, session.ids, true);
      out.value(kind, result.bits());
      out.taggedObject(thrown.ref());
      result.release();
      if (session.suspend(guest, resumed(invoker))) session.send(out.asReply(commandId, 0));
    };
  }

  private long call(GuestThread guest) {
    VmClass holder = method.holder();
    Handle self = guest.handle(receiver == null ? 0 : (int) receiver.bits());
    if (receiver == null) Initialization.ensure(guest, holder);
    if (method.isConstructor()) {
      if (holder.isAbstract())
        throw guest.raise("java/lang/InstantiationException", holder.binaryName());
      self.set(Allocation.instance(guest, holder));
    }
    boolean selects = receiver != null && (options & NONVIRTUAL) == 0;
    VmMethod target = selects ? Calls.select(guest, self.type(), method) : method;
    List<Object> values = new ArrayList<>();
    if (!method.isStatic()) values.add(self);
    for (Value each : arguments)
      values.add(each.kind == Kind.REFERENCE ? guest.handle((int) each.bits()) : each.bits());
    long result = Calls.exact(guest, target, values.toArray());
    return method.isConstructor() ? self.ref() : result;
  }
}
