package dev.belljar.internal.calls;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A type as an interface declares it, with its variables filled in. What is left open becomes
 * {@link Unknown}, which cannot cross.
 *
 * @param arguments the type arguments, or an array's component
 */
record Declared(Class<?> raw, List<Declared> arguments) {
  static final Declared UNKNOWN = new Declared(Unknown.class, List.of());

  private static final class Unknown {}

  static Declared of(Class<?> raw, Declared first, Declared... more) {
    return new Declared(raw, Stream.concat(Stream.of(first), Stream.of(more)).toList());
  }

  static Declared of(Class<?> type) {
    return new Declared(type, type.isArray() ? List.of(of(type.componentType())) : List.of());
  }

  Declared argument(int index) {
    return index < arguments.size() ? arguments.get(index) : UNKNOWN;
  }

  /** A type that appears in a member of this one, or of one of its superinterfaces. */
  Declared resolve(Type type) {
    return switch (type) {
      case Class<?> plain -> of(plain);
      case ParameterizedType generic ->
          new Declared(
              (Class<?>) generic.getRawType(),
              Arrays.stream(generic.getActualTypeArguments()).map(this::resolve).toList());
      case GenericArrayType array -> {
        Declared component = resolve(array.getGenericComponentType());
        yield new Declared(component.raw.arrayType(), List.of(component));
      }
      case WildcardType wildcard ->
          resolve(
              wildcard.getLowerBounds().length > 0
                  ? wildcard.getLowerBounds()[0]
                  : wildcard.getUpperBounds()[0]);
      case TypeVariable<?> variable -> valueOf(variable);
      default -> UNKNOWN;
    };
  }

  private Declared valueOf(TypeVariable<?> variable) {
    if (!(variable.getGenericDeclaration() instanceof Class<?> owner)) return UNKNOWN;
    if (owner == raw) return argument(List.of(raw.getTypeParameters()).indexOf(variable));
    for (Type parent : raw.getGenericInterfaces()) {
      Declared supertype = resolve(parent);
      if (owner.isAssignableFrom(supertype.raw)) return supertype.valueOf(variable);
    }
    return UNKNOWN;
  }

  @Override
  public String toString() {
    if (raw == Unknown.class) return "?";
    if (raw.isArray()) return argument(0) + "[]";
    return arguments.isEmpty()
        ? raw.getName()
        : arguments.stream()
            .map(Declared::toString)
            .collect(Collectors.joining(", ", raw.getName() + "<", ">"));
  }
}
