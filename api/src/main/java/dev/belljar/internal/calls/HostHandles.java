package dev.belljar.internal.calls;

import dev.belljar.internal.calls.Contract.Operation;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * The host's objects that one guest may call. In the guest each is an object of a class spun for
 * its interface, which holds only a number. A forged number reaches nothing that the guest was not
 * given.
 */
final class HostHandles {
  static final String NUMBER = "number";

  /** The host holds each object until the guest has collected its handle. */
  static final int MAX_LIVE = 1 << 15;

  private record Entry(Object target, Contract contract, HostRoots.Root handle) {}

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
  private final Map<Contract, VmClass> classes = new ConcurrentHashMap<>();

  /** Starts at random, so that a handle that was frozen in a snapshot means nothing here. */
  private final AtomicLong nextNumber = new AtomicLong(ThreadLocalRandom.current().nextLong());

  private volatile int sweepAt = 64;

  @Ref
  int wrap(Transfer transfer, Contract contract, Object target) {
    GuestThread thread = transfer.thread;
    if (entries.size() >= sweepAt) sweep(thread);
    VmClass type = classes.get(contract);
    if (type == null) {
      Callers.of(thread.isolate()).expectCallbacks();
      VmClass spun = spin(transfer, contract);
      type = Objects.requireNonNullElse(classes.putIfAbsent(contract, spun), spun);
    }
    Handle handle = thread.handle(Allocation.instance(thread, type));
    long number = nextNumber.incrementAndGet();
    handle.put(NUMBER, number);
    entries.put(
        number,
        new Entry(target, contract, thread.isolate().registry().weakRoots().add(handle.ref())));
    return handle.ref();
  }

  /** Null unless the object is a handle that the host gave out for this very contract. */
  @Nullable Object unwrap(Handle object, Contract contract) {
    if (object.type() != classes.get(contract)) return null;
    Entry entry = entries.get(object.getLong(NUMBER));
    return entry != null && entry.contract() == contract ? entry.target() : null;
  }

  private void sweep(GuestThread thread) {
    if (countLive() > MAX_LIVE / 2) {
      thread.isolate().collector().collectFull(thread);
      if (countLive() > MAX_LIVE)
        throw thread.raise(
            Exceptions.OUT_OF_MEMORY, "The guest holds too many objects of the host's");
    }
    sweepAt = 2 * entries.size() + 64;
  }

  private int countLive() {
    entries.values().removeIf(entry -> entry.handle().get() == 0);
    return entries.size();
  }

  private static VmClass spin(Transfer transfer, Contract contract) {
    GuestThread thread = transfer.thread;
    VmClass implemented = transfer.guestClass(contract.type());
    // Beside the interface, which need not be public, unless that is the JDK's.
    String name = implemented.isOfImage() ? "HostObject" : implemented.name() + "$$HostObject";
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V25,
        Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        name,
        null,
        "java/lang/Object",
        new String[] {implemented.name()});
    writer.visitField(Opcodes.ACC_PRIVATE, NUMBER, "J", null, null).visitEnd();
    Map<String, Operation> distinct = new LinkedHashMap<>();
    for (Operation operation : contract.all()) {
      if (distinct.putIfAbsent(operation.name() + operation.descriptor(), operation) == null)
        writer
            .visitMethod(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_NATIVE,
                operation.name(),
                operation.descriptor(),
                null,
                null)
            .visitEnd();
    }
    ClassFile file = ClassDefinition.parse(thread, writer.toByteArray(), name);
    VmClass type = ClassDefinition.definePrivate(thread, Bridge.applicationLoader(thread), file);
    for (Operation operation : distinct.values()) {
      VmMethod method = type.method(operation.name(), operation.descriptor());
      method.code = method.baseline = new HostCall(method, contract, operation);
    }
    Initialization.ensure(thread, type);
    return type;
  }
}
