import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Text of made-up words, the same on every run. */
final class Prose {
  private static final String[] SYLLABLES =
      "a an bel ca der e fo ing jar lo mi on re st tu".split(" ");

  private Prose() {}

  static List<String> paragraphs(int count, int words) {
    Random random = new Random(41);
    List<String> paragraphs = new ArrayList<>();
    while (paragraphs.size() < count) {
      StringBuilder text = new StringBuilder("The");
      for (int word = 1; word < words; word++) {
        text.append(random.nextInt(12) == 0 ? ". A" : " ");
        for (int left = random.nextInt(3); left >= 0; left--)
          text.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
      }
      paragraphs.add(text.append('.').toString());
    }
    return paragraphs;
  }
}
