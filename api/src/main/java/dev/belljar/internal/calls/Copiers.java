package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses how each declared type crosses. One serves a whole engine. */
public final class Copiers {
  private final Map<Declared, Copier> known = new ConcurrentHashMap<>();

  /** Makes an empty cache. */
  public Copiers() {}

  /**
   * @throws Refusal if values of the type cannot cross
   */
  Slot slot(Declared type) {
    Kind kind = Kind.of(type.raw().descriptorString().charAt(0));
    return new Slot(kind, kind == Kind.REFERENCE ? copier(type) : null);
  }

  Copier copier(Declared type) {
    Copier copier = known.get(type);
    if (copier != null) return copier;
    Copier made = make(type);
    return Objects.requireNonNullElse(known.putIfAbsent(type, made), made);
  }

  // Records and interfaces look at their members on first use, since those may lead back to them.
  private Copier make(Declared type) {
    Class<?> raw = type.raw();
    Copier simple = SimpleCopiers.find(raw);
    if (simple != null) return simple;
    if (raw.isArray()) return new ContainerCopiers.OfArray(raw, slot(type.argument(0)));
    if (raw == List.class || raw == Set.class || raw == Collection.class)
      return new ContainerCopiers.OfCollection(raw, copier(type.argument(0)));
    if (raw == Map.class)
      return new ContainerCopiers.OfMap(copier(type.argument(0)), copier(type.argument(1)));
    if (raw == Optional.class) return new ContainerCopiers.OfOptional(copier(type.argument(0)));
    if (raw.isRecord()) return new RecordCopier(type, this);
    if (raw.isInterface() && raw.isSealed()) return new SealedCopier(type, this);
    if (raw.isInterface()
        && !Collection.class.isAssignableFrom(raw)
        && !Map.class.isAssignableFrom(raw)) return new Contract(type, this);
    throw new Refusal(
        "A value of type "
            + type
            + " cannot cross between host and guest: declare a primitive, string, array, enum, record, List, Set, Map, Optional, big number, java.time value or interface");
  }
}
