import java.util.List;

/** Never returns, and tries to survive being stopped. */
public class Spinner implements Plugin {
  @Override
  public List<Finding> check(List<String> lines, Dictionary dictionary) {
    while (true) {
      try {
        while (true) {}
      } catch (Throwable ignored) {
        // A kill is not an exception.
      }
    }
  }
}
