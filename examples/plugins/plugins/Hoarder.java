import java.util.ArrayList;
import java.util.List;

/** Takes all the memory that it can get. */
public class Hoarder implements Plugin {
  @Override
  public List<Finding> check(List<String> lines, Dictionary dictionary) {
    List<byte[]> hoard = new ArrayList<>();
    while (true) hoard.add(new byte[1 << 20]);
  }
}
