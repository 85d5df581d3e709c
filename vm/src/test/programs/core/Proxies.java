// stress: 2000

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Dynamic proxies, and hidden classes. */
public class Proxies {
  public interface Service {
    long compute(byte b, double d, String text);

    void declared() throws IOException;

    default String greet(String name) {
      return "hello " + name;
    }
  }

  interface Internal {
    int value();
  }

  public static class Template implements Supplier<Object> {
    @Override
    public Object get() {
      try {
        return MethodHandles.classData(MethodHandles.lookup(), "_", String.class)
            + new Throwable().getStackTrace()[0].getMethodName().length();
      } catch (IllegalAccessException e) {
        return e;
      }
    }
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Proxies.class.getClassLoader(), new Class<?>[] {type, Comparable.class}, handler));
  }

  public static void main(String[] args) throws Exception {
    Service service =
        proxy(
            Service.class,
            (self, method, arguments) -> {
              System.out.println("  " + method + " " + Arrays.toString(arguments));
              return switch (method.getName()) {
                case "compute" -> 1L << 40;
                case "greet" -> InvocationHandler.invokeDefault(self, method, arguments);
                case "toString" -> "a proxy";
                case "hashCode" -> 7;
                default -> throw new IOException(method.getName());
              };
            });
    show("primitives", () -> service.compute((byte) -1, 2.5, null));
    show("default", () -> service.greet("you"));
    show("Object's methods", () -> service + " " + service.hashCode());
    show(
        "declared",
        () -> {
          service.declared();
          return null;
        });
    show("undeclared", () -> ((Comparable<?>) service).compareTo(null));
    show("wrong result", () -> proxy(Internal.class, (self, method, arguments) -> "text").value());
    show("null result", () -> proxy(Internal.class, (self, method, arguments) -> null).value());
    Class<?> type = service.getClass();
    show(
        "class",
        () ->
            new Object[] {
              type.getName(),
              type.getModule(),
              type.getSuperclass(),
              type.getInterfaces(),
              Proxy.isProxyClass(type),
              type == proxy(Service.class, Proxy.getInvocationHandler(service)).getClass()
            });
    show("not an interface", () -> proxy(String.class, (self, method, arguments) -> null));
    byte[] bytes;
    try (InputStream file = Proxies.class.getResourceAsStream("Proxies$Template.class")) {
      bytes = file.readAllBytes();
    }
    for (String data : List.of("first", "second")) {
      Class<?> hidden =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(
                  bytes, data, true, MethodHandles.Lookup.ClassOption.NESTMATE)
              .lookupClass();
      show(
          "hidden",
          () ->
              List.of(
                  ((Supplier<?>) hidden.getConstructor().newInstance()).get(),
                  hidden.isHidden(),
                  hidden.getNestHost(),
                  hidden.getName().startsWith("Proxies$Template/0x")));
      try {
        Class.forName(hidden.getName());
      } catch (ClassNotFoundException e) {
        System.out.println("not found by name");
      }
    }
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
