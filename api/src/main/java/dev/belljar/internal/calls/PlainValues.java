package dev.belljar.internal.calls;

import dev.belljar.vm.runtime.Handle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Copies what is declared as {@code Object}: a tree of the JDK's plain values, and nothing else.
 */
record PlainValues(Copiers copiers) implements Copier {
  private static final List<Class<?>> TYPES =
      List.of(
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
          Instant.class,
          LocalDate.class,
          LocalDateTime.class,
          Duration.class);

  @Override
  public Class<?> type() {
    return Object.class;
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    for (Class<?> type : TYPES)
      if (type.isInstance(value)) return copierOf(type).toGuest(transfer, value);
    throw notPlain(value.getClass().getName());
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    for (Class<?> type : TYPES)
      if (value.isInstanceOf(transfer.guestClass(type)))
        return copierOf(type).toHost(transfer, value);
    throw notPlain(value.type().binaryName());
  }

  private Copier copierOf(Class<?> type) {
    Declared any = Declared.of(Object.class);
    return copiers.copier(type.isInterface() ? Declared.of(type, any, any) : Declared.of(type));
  }

  private static Refusal notPlain(String name) {
    return new Refusal(
        "A "
            + name
            + " cannot cross as an Object: only strings, numbers, booleans, byte arrays, times, and lists, sets and maps of those can");
  }
}
