package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies a value of a sealed interface as whichever of the permitted types it has. */
record SealedCopier(Declared declared, Copiers copiers) implements Copier {
  @Override
  public Class<?> type() {
    return declared.raw();
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    for (Class<?> permitted : type().getPermittedSubclasses())
      if (permitted.isInstance(value)) return copierOf(permitted).toGuest(transfer, value);
    throw notPermitted(value.getClass().getName());
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    for (Class<?> permitted : type().getPermittedSubclasses()) {
      VmClass type = transfer.guestClass(permitted);
      if (value.isInstanceOf(type)) return copierOf(permitted).toHost(transfer, value);
    }
    throw notPermitted(value.type().binaryName());
  }

  @Override
  public List<Copier> parts() {
    return Arrays.stream(type().getPermittedSubclasses()).map(this::copierOf).toList();
  }

  /** A subtype's variables take the values of those that it passes on to the interface. */
  private Copier copierOf(Class<?> permitted) {
    List<Declared> arguments = new ArrayList<>();
    for (var variable : permitted.getTypeParameters()) {
      int index = -1;
      for (var parent : permitted.getGenericInterfaces()) {
        if (parent instanceof java.lang.reflect.ParameterizedType generic
            && generic.getRawType() == type())
          index = List.of(generic.getActualTypeArguments()).indexOf(variable);
      }
      arguments.add(index < 0 ? Declared.UNKNOWN : declared.argument(index));
    }
    return copiers.copier(new Declared(permitted, arguments));
  }

  private Refusal notPermitted(String name) {
    return new Refusal("The host's " + type().getName() + " does not permit " + name);
  }
}
