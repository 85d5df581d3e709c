package dev.belljar.internal.calls;

import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.runtime.Handle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An interface whose objects cross as handles, and the methods that can be called through one. */
final class Contract implements Copier {
  /**
   * @param index its place in the contract
   */
  record Operation(
      int index,
      Method method,
      String descriptor,
      List<Slot> parameters,
      Slot result,
      Callers.Habit habit) {
    String name() {
      return method.getName();
    }

    Stream<Copier> copiers() {
      return Stream.concat(parameters.stream(), Stream.of(result)).flatMap(Slot::copiers);
    }
  }

  private record Operations(List<Operation> all, Map<Method, Operation> byMethod) {}

  private final Declared declared;
  private final Copiers copiers;
  private @Nullable List<Copier> parts;
  private @Nullable Operations operations;

  Contract(Declared declared, Copiers copiers) {
    this.declared = declared;
    this.copiers = copiers;
  }

  @Override
  public Class<?> type() {
    return declared.raw();
  }

  /**
   * @throws Refusal if an abstract method declares a type that cannot cross
   */
  List<Operation> all() {
    return operations().all();
  }

  /**
   * Null for a method that runs on the caller's side: one of {@code Object}'s, or a default method
   * whose types cannot cross.
   */
  @Nullable Operation find(Method method) {
    return operations().byMethod().get(method);
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    GuestHandle handle = GuestHandle.behind(value, transfer.bridge);
    return handle != null && handle.hasObject()
        ? handle.object()
        : transfer.bridge.hostHandles().wrap(transfer, this, value);
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    Object original = transfer.bridge.hostHandles().unwrap(value, this);
    return original != null ? original : GuestHandle.toObject(transfer.bridge, this, value);
  }

  /** Default methods are left out, as an interface is of use without them. */
  @Override
  public List<Copier> parts() {
    List<Copier> known = parts;
    if (known != null) return known;
    List<Copier> found = new ArrayList<>();
    for (Method method : methods()) {
      try {
        if (!method.isDefault()) describe(0, method).copiers().forEach(found::add);
      } catch (Refusal refusal) {
        throw new Refusal(declared + "." + method.getName() + ": " + refusal.getMessage());
      }
    }
    return parts = List.copyOf(found);
  }

  /** Null for a method that runs on the caller's side. */
  Bridge.@Nullable Returned resultOf(Method method) {
    Operation operation = find(method);
    if (operation == null) return null;
    Declared type = declared.resolve(method.getGenericReturnType());
    boolean hasEnd = operation.result().copiers().anyMatch(AdaptedCopiers::hasEnd);
    Stream<Copier> content =
        hasEnd ? type.arguments().stream().map(copiers::copier) : operation.result().copiers();
    return new Bridge.Returned(
        type.raw(),
        content.flatMap(each -> Copiers.check(each).stream()).anyMatch(Contract::isHandle));
  }

  /** Sorted, so that threads that race to number them agree. */
  private List<Method> methods() {
    return Arrays.stream(type().getMethods())
        .filter(each -> !Modifier.isStatic(each.getModifiers()) && !isOfObject(each))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  private Operations operations() {
    Operations known = operations;
    if (known != null) return known;
    Copiers.check(this);
    List<Operation> all = new ArrayList<>();
    Map<Method, Operation> byMethod = new HashMap<>();
    for (Method method : methods()) {
      if (method.isDefault() && !canCross(method)) continue;
      Operation operation = describe(all.size(), method);
      all.add(operation);
      byMethod.put(method, operation);
    }
    return operations = new Operations(List.copyOf(all), byMethod);
  }

  private boolean canCross(Method method) {
    try {
      describe(0, method).copiers().forEach(Copiers::check);
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  private Operation describe(int index, Method method) {
    List<Slot> parameters =
        Arrays.stream(method.getGenericParameterTypes())
            .map(type -> copiers.slot(declared.resolve(type)))
            .toList();
    Slot result = copiers.slot(declared.resolve(method.getGenericReturnType()));
    method.trySetAccessible();
    String descriptor =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .descriptorString();
    return new Operation(
        index,
        method,
        descriptor,
        parameters,
        result,
        new Callers.Habit(parameters.stream().flatMap(Slot::copiers).anyMatch(Contract::isHandle)));
  }

  private static boolean isHandle(Copier copier) {
    return copier instanceof Contract || AdaptedCopiers.callsBack(copier);
  }

  private static boolean isOfObject(Method method) {
    return Arrays.stream(Object.class.getMethods())
        .anyMatch(
            each ->
                each.getName().equals(method.getName())
                    && Arrays.equals(each.getParameterTypes(), method.getParameterTypes()));
  }
}
