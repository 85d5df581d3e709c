package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a record by its components. Each side's canonical constructor checks what it is given. */
final class RecordCopier implements Copier {
  private record Component(String name, String descriptor, Slot slot) {}

  /**
   * @param reader takes a record, and returns an array of what its accessors give
   */
  private record Shape(
      Component[] components, MethodHandle reader, Constructor<?> constructor, String descriptor) {}

  /**
   * The record's members as one isolate has them.
   *
   * @param fields in the order of the components
   */
  record Link(RecordCopier owner, VmClass type, VmMethod constructor, VmField[] fields) {}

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
    Link link = linkFor(transfer);
    Initialization.ensure(thread, link.type);
    Handle copy = thread.handle(Allocation.instance(thread, link.type));
    Component[] components = shape().components;
    Arguments arguments = new Arguments(transfer, 1 + components.length);
    arguments.add(copy);
    Object[] values = read(value);
    for (int i = 0; i < components.length; i++) arguments.add(components[i].slot, values[i]);
    arguments.passTo(link.constructor);
    return copy.ref();
  }

  private Object[] read(Object value) {
    try {
      return (Object[]) shape().reader.invokeExact(value);
    } catch (Throwable e) {
      throw Refusal.rejected(type(), e);
    }
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    VmField[] fields = linkFor(transfer).fields;
    Shape known = shape();
    @Nullable Object[] arguments = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      transfer.charge(fields[i].kind().size());
      arguments[i] = transfer.toHost(known.components[i].slot, value.get(fields[i]));
    }
    try {
      return known.constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw Refusal.rejected(type(), e);
    }
  }

  private Link linkFor(Transfer transfer) {
    if (transfer.lastLink instanceof Link last && last.owner == this) return last;
    Link link = transfer.bridge.records.get(this);
    if (link != null) return transfer.lastLink = link;
    link = link(transfer.guestClass(type()));
    // A swap may change the components.
    if (!transfer.thread.isolate().options().swappable()) transfer.bridge.records.put(this, link);
    return link;
  }

  private Link link(VmClass type) {
    VmMethod constructor = type.declaredMethod("<init>", shape().descriptor);
    if (constructor == null || type.isAbstract()) throw differs();
    List<VmField> fields = new ArrayList<>();
    for (Component each : shape().components) {
      VmField field = type.declaredField(each.name, each.descriptor);
      if (field == null || field.isStatic()) throw differs();
      fields.add(field);
    }
    return new Link(this, type, constructor, fields.toArray(VmField[]::new));
  }

  @Override
  public List<Copier> parts() {
    return Arrays.stream(shape().components).flatMap(each -> each.slot().copiers()).toList();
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
      components.add(new Component(each.getName(), each.getType().descriptorString(), slot));
      types.add(each.getType());
    }
    Constructor<?> constructor =
        Refusal.unlessRejected(
            type(), () -> type().getDeclaredConstructor(types.toArray(Class<?>[]::new)));
    constructor.trySetAccessible();
    return shape =
        new Shape(
            components.toArray(Component[]::new),
            Refusal.unlessRejected(type(), this::reader),
            constructor,
            MethodType.methodType(void.class, types).descriptorString());
  }

  /** The host compiles one handle as a whole, where each reflective call would stay a call. */
  private MethodHandle reader() throws IllegalAccessException {
    RecordComponent[] components = type().getRecordComponents();
    MethodHandle[] accessors = new MethodHandle[components.length];
    for (int i = 0; i < accessors.length; i++) {
      Method accessor = components[i].getAccessor();
      accessor.trySetAccessible();
      accessors[i] =
          MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1));
    }
    MethodHandle toArray =
        MethodHandles.identity(Object[].class).asCollector(Object[].class, accessors.length);
    return MethodHandles.permuteArguments(
        MethodHandles.filterArguments(toArray, 0, accessors),
        MethodType.methodType(Object[].class, Object.class),
        new int[accessors.length]);
  }
}
