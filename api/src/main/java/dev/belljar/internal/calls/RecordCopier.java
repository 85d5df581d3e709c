package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a record by its components. Each side's canonical constructor checks what it is given. */
final class RecordCopier implements Copier {
  private record Component(String name, String descriptor, Method accessor, Slot slot) {}

  private record Shape(List<Component> components, Constructor<?> constructor, String descriptor) {}

  private final Declared declared;
  private final Copiers copiers;
  private @Nullable Shape shape;

  RecordCopier(Declared declared, Copiers copiers) {
    this.declared = declared;
    this.copiers = copiers;
  }

  @Override
  public Class<?> type() {
    return declared.raw();
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    GuestThread thread = transfer.thread;
    VmClass type = transfer.guestClass(type());
    VmMethod constructor = type.declaredMethod("<init>", shape().descriptor());
    if (constructor == null || type.isAbstract()) throw differs();
    Initialization.ensure(thread, type);
    Handle copy = thread.handle(Allocation.instance(thread, type));
    List<@Nullable Object> arguments = new ArrayList<>(List.of(copy));
    for (Component component : shape().components())
      arguments.add(
          transfer.argument(
              component.slot(),
              Refusal.unlessRejected(type(), () -> component.accessor().invoke(value))));
    Calls.exact(thread, constructor, arguments.toArray());
    return copy.ref();
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    VmClass type = transfer.guestClass(type());
    List<@Nullable Object> arguments = new ArrayList<>();
    for (Component component : shape().components()) {
      VmField field = type.declaredField(component.name(), component.descriptor());
      if (field == null || field.isStatic()) throw differs();
      transfer.charge(field.kind().size());
      arguments.add(transfer.toHost(component.slot(), value.get(field)));
    }
    Constructor<?> constructor = shape().constructor();
    return Refusal.unlessRejected(type(), () -> constructor.newInstance(arguments.toArray()));
  }

  @Override
  public List<Copier> parts() {
    return shape().components().stream().flatMap(each -> each.slot().copiers()).toList();
  }

  private Refusal differs() {
    return new Refusal("The guest's " + type().getName() + " has other components than the host's");
  }

  private Shape shape() {
    Shape known = shape;
    if (known != null) return known;
    List<Component> components = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    for (RecordComponent each : type().getRecordComponents()) {
      Slot slot = copiers.slot(declared.resolve(each.getGenericType()));
      Method accessor = each.getAccessor();
      accessor.trySetAccessible();
      components.add(
          new Component(each.getName(), each.getType().descriptorString(), accessor, slot));
      types.add(each.getType());
    }
    Constructor<?> constructor =
        Refusal.unlessRejected(
            type(), () -> type().getDeclaredConstructor(types.toArray(Class<?>[]::new)));
    constructor.trySetAccessible();
    return shape =
        new Shape(
            List.copyOf(components),
            constructor,
            MethodType.methodType(void.class, types).descriptorString());
  }
}
