import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;

@RunWith(Parameterized.class)
public class VintageTest {
  @Parameterized.Parameter public String item;

  @Parameterized.Parameters
  public static List<String> items() {
    return List.of("tea", "milk");
  }

  @Test(timeout = 60_000)
  public void costsThree() {
    assertEquals(3, new Shop().price(item));
  }

  @Ignore
  @Test
  public void isIgnored() {}

  @FixMethodOrder(MethodSorters.NAME_ASCENDING)
  public static class Steps {
    static int step;

    @Test
    public void first() {
      step++;
    }

    @Test
    public void second() {
      assertEquals(1, step);
    }
  }
}
