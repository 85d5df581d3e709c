package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A guest's exception as the nearest class of the JDK's, from which the host can make its own.
 *
 * @param details the values of the fields that {@link #DETAILS} names
 */
record JdkException(String className, @Nullable String message, List<@Nullable Object> details) {
  private static final int MAX_TEXT = 8192;

  /** The classes that hold more than a message, with the fields that their constructors take. */
  private static final Map<String, List<String>> DETAILS =
      Map.of(
          "java/net/URISyntaxException", List.of("input", "detailMessage", "index"),
          "java/nio/file/FileSystemException", List.of("file", "other", "detailMessage"),
          "java/sql/SQLException", List.of("detailMessage", "SQLState", "vendorCode"),
          "java/text/ParseException", List.of("detailMessage", "errorOffset"));

  static JdkException of(GuestThread thread, Handle throwable, @Nullable String message) {
    VmClass nearest = throwable.type();
    while (!nearest.isOfImage()) nearest = Objects.requireNonNull(nearest.superclass());
    List<@Nullable Object> details = new ArrayList<>();
    for (VmClass type = nearest; type != null; type = type.superclass())
      for (String name : DETAILS.getOrDefault(type.name(), List.of())) {
        VmField field = type.field(name);
        int value = (int) throwable.get(field);
        if (field.kind() == Kind.INT) details.add(value);
        else details.add(value == 0 ? null : Strings.readStart(thread, value, MAX_TEXT));
      }
    return new JdkException(nearest.binaryName(), message, details);
  }

  /**
   * Returns the host's exception of this class, if that is checked and the method declares it, and
   * otherwise the general one, which is the other's cause.
   */
  Throwable asDeclaredBy(Method method, RuntimeException general) {
    try {
      Class<?> type = Class.forName(className, false, ClassLoader.getPlatformClassLoader());
      for (; isChecked(type) && declares(method, type); type = type.getSuperclass())
        if (make(type, general) instanceof Throwable made) return withCause(made, general);
    } catch (ClassNotFoundException absentFromTheHost) {
      // The general exception says as much.
    }
    return general;
  }

  /** A guest's own subclass of {@code Exception} would lose its name, and gain nothing. */
  private static boolean isChecked(Class<?> type) {
    return Exception.class.isAssignableFrom(type)
        && type != Exception.class
        && !RuntimeException.class.isAssignableFrom(type);
  }

  private static boolean declares(Method method, Class<?> type) {
    return Arrays.stream(method.getExceptionTypes()).anyMatch(each -> each.isAssignableFrom(type));
  }

  /** Tries the constructors that keep the most first. Returns null if none fits. */
  private @Nullable Object make(Class<?> type, Throwable cause) {
    Object made = details.isEmpty() ? null : construct(type, details.toArray());
    if (made == null) made = construct(type, message);
    if (made == null) made = construct(type, message, cause);
    return made == null && message == null ? construct(type) : made;
  }

  private static @Nullable Object construct(Class<?> type, @Nullable Object... arguments) {
    Class<?>[] parameters = new Class<?>[arguments.length];
    for (int i = 0; i < parameters.length; i++)
      parameters[i] =
          arguments[i] instanceof Integer
              ? int.class
              : arguments[i] instanceof Throwable ? Throwable.class : String.class;
    try {
      return type.getConstructor(parameters).newInstance(arguments);
    } catch (ReflectiveOperationException absentOrRefusing) {
      return null;
    }
  }

  private static Throwable withCause(Throwable made, RuntimeException cause) {
    try {
      return made.getCause() == cause ? made : made.initCause(cause);
    } catch (IllegalStateException itsConstructorHasSetOne) {
      made.addSuppressed(cause);
      return made;
    }
  }
}
