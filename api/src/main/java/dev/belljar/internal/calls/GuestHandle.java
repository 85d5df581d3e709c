package dev.belljar.internal.calls;

import dev.belljar.internal.calls.Contract.Operation;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Stands, behind a proxy, for an object of the guest's or for the static methods of a class. */
final class GuestHandle implements InvocationHandler {
  private final Bridge bridge;
  private final Contract contract;
  private final VmClass type;

  /** The object, or else the class's mirror. */
  private final HostRoots.Root root;

  private final boolean isStatic;
  private final CallLimits limits;
  private final Callers.Allowance allowance;

  /** For each operation, the guest's method once it was needed. */
  private final @Nullable VmMethod[] targets;

  private GuestHandle(
      Bridge bridge,
      Contract contract,
      VmClass type,
      HostRoots.Root root,
      boolean isStatic,
      CallLimits limits) {
    this.bridge = bridge;
    this.contract = contract;
    this.type = type;
    this.root = root;
    this.isStatic = isStatic;
    this.limits = limits;
    this.allowance = limits.allowance();
    this.targets = new VmMethod[contract.all().size()];
  }

  static Object toObject(Bridge bridge, Contract contract, Handle object) {
    HostRoots.Root root = bridge.isolate().registry().strongRoots().add(object.ref());
    return new GuestHandle(bridge, contract, object.type(), root, false, bridge.limits()).proxy();
  }

  static Object toStatics(Bridge bridge, Contract contract, GuestThread thread, VmClass type) {
    HostRoots.Root root =
        bridge.isolate().registry().strongRoots().add(Initialization.ensure(thread, type));
    GuestHandle handle = new GuestHandle(bridge, contract, type, root, true, bridge.limits());
    for (Operation operation : contract.all())
      if (!operation.method().isDefault()) handle.find(thread, operation);
    return handle.proxy();
  }

  /** Null unless the value is a handle into this bridge's isolate. */
  static @Nullable GuestHandle behind(Object value, Bridge bridge) {
    return Proxy.isProxyClass(value.getClass())
            && Proxy.getInvocationHandler(value) instanceof GuestHandle handle
            && handle.bridge == bridge
        ? handle
        : null;
  }

  CallLimits limits() {
    return limits;
  }

  Contract contract() {
    return contract;
  }

  Object withLimits(CallLimits other) {
    return new GuestHandle(bridge, contract, type, root, isStatic, other).proxy();
  }

  boolean hasObject() {
    return !isStatic;
  }

  @Ref
  int object() {
    int object = root.get();
    if (object == 0) throw new Refusal("The handle was released");
    return object;
  }

  void release() {
    root.clear();
  }

  private Object proxy() {
    return Proxy.newProxyInstance(
        contract.type().getClassLoader(), new Class<?>[] {contract.type()}, this);
  }

  @Override
  public @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    Operation operation = contract.find(method);
    if (operation == null || (isStatic && method.isDefault()))
      return invokeLocally(proxy, method, arguments);
    return bridge.invoke(allowance, operation, thread -> call(thread, operation, arguments));
  }

  private @Nullable Object call(
      GuestThread thread, Operation operation, @Nullable Object @Nullable [] arguments) {
    Handle receiver = thread.handle(object());
    VmMethod target = targets[operation.index()];
    // A swap may have added a method that overrides it.
    if (target == null || thread.isolate().options().swappable()) target = find(thread, operation);
    Transfer transfer = new Transfer(thread, bridge, limits);
    Arguments copies = new Arguments(transfer, target.signature().count());
    if (!isStatic) copies.add(receiver);
    for (int i = 0; arguments != null && i < arguments.length; i++)
      copies.add(operation.parameters().get(i), arguments[i]);
    return transfer.toHost(operation.result(), copies.passTo(target));
  }

  private VmMethod find(GuestThread thread, Operation operation) {
    VmClass owner = isStatic ? type : bridge.guestClass(thread, contract.type());
    VmMethod method = Members.findMethod(owner, operation.name(), operation.descriptor());
    if (method == null || method.isStatic() != isStatic)
      throw thread.raise(
          "java/lang/NoSuchMethodError",
          (isStatic ? "static " : "") + owner + "." + operation.name() + operation.descriptor());
    return targets[operation.index()] = isStatic ? method : Calls.select(thread, type, method);
  }

  /** The guest is not asked, so that a handle is safe to print and to use as a key. */
  private @Nullable Object invokeLocally(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
    return switch (method.getName()) {
      case "equals" -> arguments != null && proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> "a guest's " + type.binaryName();
    };
  }
}
