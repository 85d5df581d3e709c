import java.util.ArrayList;
import java.util.List;

/** Asks the host about each word. */
public class Spelling implements Plugin {
  @Override
  public List<Finding> check(List<String> lines, Dictionary dictionary) {
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      for (String word : lines.get(i).split(" ")) {
        if (!dictionary.contains(word)) findings.add(new Finding(i + 1, "unknown word " + word));
      }
    }
    return findings;
  }
}
