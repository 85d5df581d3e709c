import static org.mockito.Mockito.*;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Mocks code that has been running hot. */
public class Mocks {
  static final class Greeter {
    String greet(String name) {
      return "hello " + name;
    }

    static int answer() {
      return 42;
    }
  }

  static String use(Greeter greeter) {
    return greeter.greet("you") + " " + Greeter.answer();
  }

  static void heat() {
    Greeter real = new Greeter();
    for (int i = 0; i < 100_000; i++) use(real);
    System.out.println(use(real));
  }

  public static void main(String[] arguments) {
    heat();
    Greeter greeter = mock(Greeter.class);
    when(greeter.greet(anyString())).thenReturn("mocked");
    System.out.println(use(greeter));
    verify(greeter).greet("you");
    try (var statics = mockStatic(Greeter.class)) {
      statics.when(Greeter::answer).thenReturn(7);
      System.out.println(use(new Greeter()));
    }
    try (var constructed = mockConstruction(Greeter.class)) {
      System.out.println(use(new Greeter()) + " " + constructed.constructed().size());
    }
    heat();

    List<String> list = spy(new ArrayList<>(List.of("real")));
    doReturn(99).when(list).size();
    System.out.println(list.get(0) + " " + list.size());
    UUID id = mock(UUID.class);
    when(id.version()).thenReturn(12);
    System.out.println(id.version() + " " + new UUID(0, 0).version());
    try (var statics = mockStatic(Instant.class, CALLS_REAL_METHODS)) {
      statics.when(Instant::now).thenReturn(Instant.EPOCH);
      System.out.println(Instant.now());
    }
    System.out.println(Instant.now().isAfter(Instant.EPOCH));
  }
}
