package dev.belljar.internal.calls;

import dev.belljar.vm.runtime.Handle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies what is declared as {@code Object}: a tree of the JDK's plain values, and nothing else.
 */
final class PlainValues implements Copier {
  /** The commonest come first. */
  private static final List<Class<?>> TYPES =
      Stream.concat(
              Stream.<Class<?>>of(
                  String.class,
                  Integer.class,
                  Long.class,
                  Double.class,
                  Boolean.class,
                  List.class,
                  Map.class,
                  Set.class,
                  byte[].class,
                  Float.class,
                  Short.class,
                  Byte.class,
                  Character.class,
                  BigDecimal.class,
                  BigInteger.class,
                  UUID.class,
                  URI.class),
              SimpleCopiers.TIMES.stream())
          .toList();

  private final Copiers copiers;

  /** For each of the types, its copier once it was needed. Those of containers lead back here. */
  private final @Nullable Copier[] known = new Copier[TYPES.size()];

  PlainValues(Copiers copiers) {
    this.copiers = copiers;
  }

  @Override
  public Class<?> type() {
    return Object.class;
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    for (int i = 0; i < known.length; i++)
      if (TYPES.get(i).isInstance(value)) return copierAt(i).toGuest(transfer, value);
    throw notPlain(value.getClass().getName());
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    for (int i = 0; i < known.length; i++)
      if (value.isInstanceOf(transfer.guestClass(TYPES.get(i))))
        return copierAt(i).toHost(transfer, value);
    throw notPlain(value.type().binaryName());
  }

  private Copier copierAt(int index) {
    if (known[index] instanceof Copier copier) return copier;
    Class<?> type = TYPES.get(index);
    Declared any = Declared.of(Object.class);
    return known[index] =
        copiers.copier(type.isInterface() ? Declared.of(type, any, any) : Declared.of(type));
  }

  private static Refusal notPlain(String name) {
    return new Refusal(
        "A "
            + name
            + " cannot cross as an Object: only strings, numbers, booleans, byte arrays, times, and lists, sets and maps of those can");
  }
}
