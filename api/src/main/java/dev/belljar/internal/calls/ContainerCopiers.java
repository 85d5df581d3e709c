package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.reflect.Array;
import java.util.ArrayList;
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
    VmClass declaring = transfer.guestClass(owner);
    if (!receiver.isInstanceOf(declaring))
      throw new Refusal("A guest's collection gave something that is not a " + owner.getName());
    GuestThread thread = transfer.thread;
    return Calls.exact(
        thread,
        Calls.select(thread, receiver.type(), declaring.method(name, descriptor)),
        receiver);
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
      GuestThread thread = transfer.thread;
      Handle array = thread.handle(Allocation.array(thread, transfer.guestClass(type), length));
      if (element.copier() == null) thread.memory.writeElements(array.ref(), value);
      else
        for (int i = 0; i < length; i++)
          array.setElement(i, transfer.toGuest(element, Array.get(value, i)));
      return array.ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      int length = value.length();
      transfer.charge((long) length * element.kind().size());
      Object array = Array.newInstance(type.componentType(), length);
      // A guest's boolean can hold any byte, and the host's must not.
      if (element.copier() == null && element.kind() != Kind.BOOLEAN)
        transfer.thread.memory.readElements(value.ref(), array);
      else
        for (int i = 0; i < length; i++)
          Array.set(array, i, transfer.toHost(element, value.element(i)));
      return array;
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
      Handle copy =
          Calls.construct(
              thread,
              isSorted()
                  ? "java/util/TreeSet"
                  : type == Set.class ? "java/util/LinkedHashSet" : "java/util/ArrayList",
              "()V");
      Handle each = thread.handle(0);
      for (Object original : elements) {
        each.set(transfer.toGuest(element, original));
        copy.call("add", "(" + OBJECT + ")Z", each);
      }
      return copy.ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      if (isSorted()) checkNaturalOrder(transfer, value, SortedSet.class);
      Handle elements = elementsOf(transfer, value);
      Collection<@Nullable Object> copy =
          isSorted()
              ? new TreeSet<>()
              : type == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
      for (int i = 0, length = elements.length(); i < length; i++) {
        Object each = transfer.toHost(element, (int) elements.element(i));
        Refusal.unlessRejected(type, () -> copy.add(each));
      }
      return copy;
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
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        try (var _ = thread.scope()) {
          Handle key = thread.handle(transfer.toGuest(keys, entry.getKey()));
          Handle mapped = thread.handle(transfer.toGuest(values, entry.getValue()));
          copy.call("put", "(" + OBJECT + OBJECT + ")" + OBJECT, key, mapped);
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
      for (int i = 0, length = entries.length(); i < length; i++) {
        try (var _ = thread.scope()) {
          Handle entry = entries.objectElement(i);
          Object key =
              transfer.toHost(
                  keys, (int) call(transfer, entry, Map.Entry.class, "getKey", "()" + OBJECT));
          Object mapped =
              transfer.toHost(
                  values, (int) call(transfer, entry, Map.Entry.class, "getValue", "()" + OBJECT));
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
