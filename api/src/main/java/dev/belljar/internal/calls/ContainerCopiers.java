package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Copiers for arrays, collections and optionals. Both sides get containers that they may change.
 */
final class ContainerCopiers {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final int REFERENCE_SIZE = 8;

  private ContainerCopiers() {}

  /** Whatever the guest's collection does to produce this is bound by the call's limits. */
  private static Handle elementsOf(Transfer transfer, Handle collection) {
    Handle elements =
        transfer.thread.handle(
            (int) call(transfer, collection, Collection.class, "toArray", "()[" + OBJECT));
    transfer.charge((long) elements.length() * REFERENCE_SIZE);
    return elements;
  }

  private static long call(
      Transfer transfer, Handle receiver, Class<?> owner, String name, String descriptor) {
    return call(transfer.thread, receiver, transfer.guestClass(owner).method(name, descriptor));
  }

  private static long call(GuestThread thread, Handle receiver, VmMethod method) {
    if (!receiver.isInstanceOf(method.holder()))
      throw new Refusal(
          "A guest's collection gave something that is not a " + method.holder().binaryName());
    return Calls.exact(thread, Calls.select(thread, receiver.type(), method), receiver);
  }

  /** A guest's array of the given class, with a copy of each element. */
  private static Handle arrayInGuest(
      Transfer transfer, VmClass type, Copier element, Object[] elements) {
    GuestThread thread = transfer.thread;
    Handle array = thread.handle(Allocation.array(thread, type, elements.length));
    for (int i = 0; i < elements.length; i++) {
      @Ref int copy = transfer.toGuest(element, elements[i]);
      thread.putReference(Layout.element(array.ref(), i, Kind.REFERENCE.shift()), copy);
    }
    return array;
  }

  /** Fills the host's array with copies of the elements of the guest's, which is as long. */
  private static @Nullable Object[] fill(
      Transfer transfer, @Nullable Object[] copies, Copier element, Handle array) {
    for (int i = 0; i < copies.length; i++) {
      long address = Layout.element(array.ref(), i, Kind.REFERENCE.shift());
      copies[i] = transfer.toHost(element, transfer.thread.memory.getInt(address));
    }
    return copies;
  }

  /** A comparator is code, and a copy that sorted otherwise would be wrong. */
  private static void checkNaturalOrder(boolean isNatural) {
    if (!isNatural) throw new Refusal("A sorted collection can cross only in its natural order");
  }

  private static void checkNaturalOrder(Transfer transfer, Handle sorted, Class<?> owner) {
    checkNaturalOrder(
        (int) call(transfer, sorted, owner, "comparator", "()Ljava/util/Comparator;") == 0);
  }

  record OfArray(Class<?> type, Slot element) implements Copier {
    @Override
    public List<Copier> parts() {
      return element.copiers().toList();
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      int length = Array.getLength(value);
      transfer.charge((long) length * element.kind().size());
      if (element.copier() instanceof Copier copier)
        return arrayInGuest(transfer, transfer.guestClass(type), copier, (Object[]) value).ref();
      GuestThread thread = transfer.thread;
      @Ref int array = Allocation.array(thread, transfer.guestClass(type), length);
      thread.memory.writeElements(array, value);
      return array;
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      int length = value.length();
      transfer.charge((long) length * element.kind().size());
      Class<?> component = type.componentType();
      if (element.copier() instanceof Copier copier)
        return fill(transfer, (Object[]) Array.newInstance(component, length), copier, value);
      if (element.kind() == Kind.BOOLEAN) return booleansOf(value.bytes(0, length));
      Object array = Raw.UNSAFE.allocateUninitializedArray(component, length);
      transfer.thread.memory.readElements(value.ref(), array);
      return array;
    }

    /** A guest's boolean can hold any byte, and the host's must not. */
    private static boolean[] booleansOf(byte[] bytes) {
      boolean[] booleans = new boolean[bytes.length];
      for (int i = 0; i < bytes.length; i++) booleans[i] = (bytes[i] & 1) != 0;
      return booleans;
    }
  }

  record OfCollection(Class<?> type, Copier element) implements Copier {
    @Override
    public List<Copier> parts() {
      return List.of(element);
    }

    private boolean isSorted() {
      return SortedSet.class.isAssignableFrom(type);
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      if (isSorted()) checkNaturalOrder(((SortedSet<?>) value).comparator() == null);
      Object[] elements = Refusal.unlessRejected(type, ((Collection<?>) value)::toArray);
      transfer.charge((long) elements.length * REFERENCE_SIZE);
      GuestThread thread = transfer.thread;
      Handle array = arrayInGuest(transfer, thread.known().objectArray, element, elements);
      // The list takes over the array, which saves a call of the guest's for each element.
      VmClass listType = thread.jdkClass("java/util/ArrayList");
      Initialization.ensure(thread, listType);
      Handle list = thread.handle(Allocation.instance(thread, listType));
      list.put("elementData", array);
      list.put("size", elements.length);
      if (!Set.class.isAssignableFrom(type)) return list.ref();
      String set = isSorted() ? "java/util/TreeSet" : "java/util/LinkedHashSet";
      return Calls.construct(thread, set, "(Ljava/util/Collection;)V", list).ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      if (isSorted()) checkNaturalOrder(transfer, value, SortedSet.class);
      Handle elements = elementsOf(transfer, value);
      List<@Nullable Object> copies =
          Arrays.asList(fill(transfer, new Object[elements.length()], element, elements));
      if (!Set.class.isAssignableFrom(type)) return new ArrayList<>(copies);
      Set<@Nullable Object> set = isSorted() ? new TreeSet<>() : new LinkedHashSet<>();
      for (Object copy : copies) {
        // Elements whose hashes collide take long to add, and a kill must not wait for them all.
        transfer.thread.poll();
        Refusal.unlessRejected(type, () -> set.add(copy));
      }
      return set;
    }
  }

  record OfMap(Class<?> type, Copier keys, Copier values) implements Copier {
    @Override
    public List<Copier> parts() {
      return List.of(keys, values);
    }

    private boolean isSorted() {
      return type != Map.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      if (isSorted()) checkNaturalOrder(((SortedMap<?, ?>) value).comparator() == null);
      Map<?, ?> entries =
          Refusal.unlessRejected(Map.class, () -> new LinkedHashMap<>((Map<?, ?>) value));
      GuestThread thread = transfer.thread;
      Handle copy =
          Calls.construct(
              thread, isSorted() ? "java/util/TreeMap" : "java/util/LinkedHashMap", "()V");
      VmMethod put = copy.type().method("put", "(" + OBJECT + OBJECT + ")" + OBJECT);
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        try (var _ = thread.scope()) {
          Handle key = thread.handle(transfer.toGuest(keys, entry.getKey()));
          Handle mapped = thread.handle(transfer.toGuest(values, entry.getValue()));
          Calls.exact(thread, put, copy, key, mapped);
        }
      }
      return copy.ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      GuestThread thread = transfer.thread;
      if (isSorted()) checkNaturalOrder(transfer, value, SortedMap.class);
      Handle entries =
          elementsOf(
              transfer,
              thread.handle(
                  (int) call(transfer, value, Map.class, "entrySet", "()Ljava/util/Set;")));
      Map<@Nullable Object, @Nullable Object> copy =
          isSorted() ? new TreeMap<>() : new LinkedHashMap<>();
      VmMethod getKey = transfer.guestClass(Map.Entry.class).method("getKey", "()" + OBJECT);
      VmMethod getValue = getKey.holder().method("getValue", "()" + OBJECT);
      for (int i = 0, length = entries.length(); i < length; i++) {
        try (var _ = thread.scope()) {
          Handle entry = entries.objectElement(i);
          Object key = transfer.toHost(keys, (int) call(thread, entry, getKey));
          Object mapped = transfer.toHost(values, (int) call(thread, entry, getValue));
          Refusal.unlessRejected(Map.class, () -> copy.put(key, mapped));
        }
      }
      return copy;
    }
  }

  record OfOptional(Copier content) implements Copier {
    @Override
    public List<Copier> parts() {
      return List.of(content);
    }

    @Override
    public Class<?> type() {
      return Optional.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      Handle copy =
          transfer.thread.handle(transfer.toGuest(content, ((Optional<?>) value).orElse(null)));
      return (int)
          Calls.jdkStatic(
              transfer.thread,
              "java/util/Optional",
              "ofNullable",
              "(" + OBJECT + ")Ljava/util/Optional;",
              copy);
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      return Optional.ofNullable(transfer.toHost(content, value.getInt("value")));
    }
  }
}
