package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Copiers for the types that contain no other declared type. */
final class SimpleCopiers {
  private static final String STRING = "Ljava/lang/String;";
  private static final String FROM_CHARS = "Ljava/lang/CharSequence;";

  /** Longer than any of the values that cross as text, whose parsers can be slow on long input. */
  private static final int MAX_TEXT = 200;

  static final List<Class<?>> TIMES =
      List.of(
          Duration.class,
          Instant.class,
          LocalDate.class,
          LocalDateTime.class,
          LocalTime.class,
          MonthDay.class,
          OffsetDateTime.class,
          OffsetTime.class,
          Period.class,
          Year.class,
          YearMonth.class,
          ZonedDateTime.class);

  static final Copier TEXT = new OfString();

  private SimpleCopiers() {}

  static @Nullable Copier find(Class<?> type) {
    Class<?> primitive = MethodType.methodType(type).unwrap().returnType();
    if (type == Void.class) return new OfVoid();
    if (primitive != type)
      return new OfBox(
          type,
          Kind.of(primitive.descriptorString().charAt(0)),
          MethodType.methodType(type, primitive).descriptorString());
    if (type == String.class) return TEXT;
    if (type == BigInteger.class) return new OfBigInteger();
    if (type == BigDecimal.class) return new OfBigDecimal();
    if (type.isEnum()) return new OfEnum(type);
    if (type == ByteBuffer.class) return new OfByteBuffer();
    if (type == OptionalInt.class) return new OfOptionalNumber(type, Kind.INT);
    if (type == OptionalLong.class) return new OfOptionalNumber(type, Kind.LONG);
    if (type == OptionalDouble.class) return new OfOptionalNumber(type, Kind.DOUBLE);
    if (type == URI.class) return new AsText(type, "create", STRING);
    if (type == UUID.class) return new AsText(type, "fromString", STRING);
    if (type == ZoneId.class || type == ZoneOffset.class) return new AsText(type, "of", STRING);
    return TIMES.contains(type) ? new AsText(type, "parse", FROM_CHARS) : null;
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  /**
   * @param factory the descriptor of {@code valueOf}
   */
  private record OfBox(Class<?> type, Kind kind, String factory) implements Copier {
    @Override
    public int toGuest(Transfer transfer, Object value) {
      long bits = Slot.bitsOf(value);
      // JLS 5.1.7: only small values have one box each.
      if (bits != (byte) bits) return Boxes.box(transfer.thread, kind, bits);
      return (int)
          Calls.jdkStatic(transfer.thread, Boxes.className(kind), "valueOf", factory, bits);
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      return Objects.requireNonNull(Slot.box(kind, value.getLong("value")));
    }
  }

  /** The only value is null, which needs no copier. Anything else was made by a trick. */
  private record OfVoid() implements Copier {
    @Override
    public Class<?> type() {
      return Void.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      throw new Refusal("A Void must be null");
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      throw new Refusal("A Void must be null");
    }
  }

  private record OfString() implements Copier {
    @Override
    public Class<?> type() {
      return String.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      transfer.charge(2L * ((String) value).length());
      return Strings.create(transfer.thread, (String) value);
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      return transfer.text(value);
    }
  }

  private record OfEnum(Class<?> type) implements Copier {
    @Override
    public int toGuest(Transfer transfer, Object value) {
      String descriptor = "(Ljava/lang/Class;" + STRING + ")Ljava/lang/Enum;";
      return (int)
          Calls.jdkStatic(
              transfer.thread,
              "java/lang/Enum",
              "valueOf",
              descriptor,
              transfer.guestClass(type),
              ((Enum<?>) value).name());
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      if (!value.isInstanceOf(transfer.guestClass(Enum.class)))
        throw new Refusal("The guest's " + type.getName() + " is not an enum");
      String name = transfer.text(value.callObject("name", "()" + STRING));
      for (Object constant : type.getEnumConstants())
        if (((Enum<?>) constant).name().equals(name)) return constant;
      throw new Refusal("The host's " + type.getName() + " has no constant " + name);
    }
  }

  /**
   * @param parameter the descriptor of the one parameter of the factory method that reads the text
   */
  private record AsText(Class<?> type, String factory, String parameter) implements Copier {
    @Override
    public int toGuest(Transfer transfer, Object value) {
      String descriptor = "(" + parameter + ")" + type.descriptorString();
      return (int)
          Calls.jdkStatic(
              transfer.thread, internalName(type), factory, descriptor, value.toString());
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      Handle string = value.callObject("toString", "()" + STRING);
      String text =
          type == URI.class
              ? transfer.text(string)
              : Strings.readStart(transfer.thread, string.nonNull(), MAX_TEXT);
      Class<?> from = parameter.equals(STRING) ? String.class : CharSequence.class;
      return Refusal.unlessRejected(type, () -> type.getMethod(factory, from).invoke(null, text));
    }
  }

  /** Copies the bytes that remain and their order, and leaves the original's position alone. */
  private record OfByteBuffer() implements Copier {
    private static final String BUFFER = "Ljava/nio/ByteBuffer;";

    @Override
    public Class<?> type() {
      return ByteBuffer.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      ByteBuffer buffer = (ByteBuffer) value;
      transfer.charge(buffer.remaining());
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      Handle array = transfer.thread.handle(Allocation.bytes(transfer.thread, bytes));
      Handle copy =
          transfer.thread.handle(
              (int)
                  Calls.jdkStatic(
                      transfer.thread, "java/nio/ByteBuffer", "wrap", "([B)" + BUFFER, array));
      copy.put("bigEndian", buffer.order() == ByteOrder.BIG_ENDIAN);
      copy.put("nativeByteOrder", buffer.order() == ByteOrder.nativeOrder());
      return copy.ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      int length = (int) value.call("remaining", "()I");
      transfer.charge(length);
      Handle array = transfer.thread.handle(Allocation.array(transfer.thread, Kind.BYTE, length));
      value.call("get", "(I[B)" + BUFFER, (int) value.call("position", "()I"), array);
      return ByteBuffer.wrap(array.bytes())
          .order(value.getBoolean("bigEndian") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
  }

  private record OfOptionalNumber(Class<?> type, Kind kind) implements Copier {
    @Override
    public int toGuest(Transfer transfer, Object value) {
      Object number =
          switch (value) {
            case OptionalInt some when some.isPresent() -> (Object) some.getAsInt();
            case OptionalLong some when some.isPresent() -> (Object) some.getAsLong();
            case OptionalDouble some when some.isPresent() -> (Object) some.getAsDouble();
            default -> null;
          };
      String name = internalName(type);
      String result = ")" + type.descriptorString();
      return (int)
          (number == null
              ? Calls.jdkStatic(transfer.thread, name, "empty", "(" + result)
              : Calls.jdkStatic(
                  transfer.thread,
                  name,
                  "of",
                  "(" + kind.descriptor() + result,
                  Slot.bitsOf(number)));
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      boolean isPresent = value.getBoolean("isPresent");
      long bits = value.getLong("value");
      return switch (kind) {
        case INT -> isPresent ? OptionalInt.of((int) bits) : OptionalInt.empty();
        case LONG -> isPresent ? OptionalLong.of(bits) : OptionalLong.empty();
        default ->
            isPresent ? OptionalDouble.of(Double.longBitsToDouble(bits)) : OptionalDouble.empty();
      };
    }
  }

  private record OfBigInteger() implements Copier {
    @Override
    public Class<?> type() {
      return BigInteger.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      byte[] bytes = ((BigInteger) value).toByteArray();
      transfer.charge(bytes.length);
      GuestThread thread = transfer.thread;
      return Calls.construct(
              thread,
              "java/math/BigInteger",
              "([B)V",
              thread.handle(Allocation.bytes(thread, bytes)))
          .ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      Handle array = value.callObject("toByteArray", "()[B");
      transfer.charge(array.length());
      byte[] bytes = array.bytes();
      return Refusal.unlessRejected(BigInteger.class, () -> new BigInteger(bytes));
    }
  }

  private record OfBigDecimal() implements Copier {
    @Override
    public Class<?> type() {
      return BigDecimal.class;
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      BigDecimal number = (BigDecimal) value;
      Handle digits =
          transfer.thread.handle(transfer.toGuest(new OfBigInteger(), number.unscaledValue()));
      return Calls.construct(
              transfer.thread,
              "java/math/BigDecimal",
              "(Ljava/math/BigInteger;I)V",
              digits,
              number.scale())
          .ref();
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      int scale = (int) value.call("scale", "()I");
      // 1E+999999999 is small, until the host adds something to it.
      transfer.charge(Math.abs((long) scale));
      Handle digits = value.callObject("unscaledValue", "()Ljava/math/BigInteger;");
      return new BigDecimal(
          (BigInteger) transfer.toHost(new OfBigInteger(), digits.nonNull()), scale);
    }
  }
}
