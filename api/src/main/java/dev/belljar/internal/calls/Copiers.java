package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses how each declared type crosses. One serves a whole engine. */
public final class Copiers {
  /** A generic interface can lead to ever new types. */
  private static final int MAX_CHECKED = 2000;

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

  /**
   * Returns the copier and all that it leads to.
   *
   * @throws Refusal if one of their types cannot cross
   */
  static Set<Copier> check(Copier root) {
    Set<Copier> seen = new HashSet<>(List.of(root));
    for (Deque<Copier> pending = new ArrayDeque<>(seen);
        !pending.isEmpty() && seen.size() < MAX_CHECKED; )
      for (Copier part : pending.remove().parts()) if (seen.add(part)) pending.add(part);
    return seen;
  }

  // Records and interfaces look at their members on first use, since those may lead back to them.
  private Copier make(Declared type) {
    Class<?> raw = type.raw();
    Copier simple = SimpleCopiers.find(raw);
    if (simple == null) simple = AdaptedCopiers.find(type, this);
    if (simple != null) return simple;
    if (raw == Object.class) return new PlainValues(this);
    if (raw == Throwable.class) return new ThrowableCopier();
    if (raw == ChunkCopier.Chunk.class) return new ChunkCopier(copier(type.argument(0)));
    if (raw.isArray()) return new ContainerCopiers.OfArray(raw, slot(type.argument(0)));
    if (raw == List.class
        || raw == Set.class
        || raw == Collection.class
        || raw == SortedSet.class
        || raw == NavigableSet.class)
      return new ContainerCopiers.OfCollection(raw, copier(type.argument(0)));
    if (raw == Map.class || raw == SortedMap.class || raw == NavigableMap.class)
      return new ContainerCopiers.OfMap(raw, copier(type.argument(0)), copier(type.argument(1)));
    if (raw == Optional.class) return new ContainerCopiers.OfOptional(copier(type.argument(0)));
    if (raw.isRecord()) return new RecordCopier(type, this);
    if (raw.isInterface() && raw.isSealed()) return new SealedCopier(type, this);
    if (raw.isInterface()
        && !Collection.class.isAssignableFrom(raw)
        && !Map.class.isAssignableFrom(raw)) return new Contract(type, this);
    throw new Refusal(
        "A value of type "
            + type
            + " cannot cross between host and guest: declare a primitive, string, array, enum, record, List, Set, Map, Optional, Stream, CompletionStage, big number, java.time value or interface");
  }
}
