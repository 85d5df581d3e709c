package dev.belljar.benchmarks.inputs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Makes a contest program's input from the comment on its first line.
 *
 * <pre>
 * // input: 3 10; 3 x 1..100 4:abc
 * </pre>
 *
 * That is the line "3 10", and then three lines, each with a number from 1 to 100 and a word of
 * four of those letters. The seed is fixed.
 */
public final class RandomInput {
  private static final String PREFIX = "// input: ";

  private RandomInput() {}

  public static String of(Path source) throws IOException {
    String first = Files.readAllLines(source).getFirst();
    if (!first.startsWith(PREFIX)) throw new IOException(source + " must start with " + PREFIX);
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    for (String part : first.substring(PREFIX.length()).split("; ", -1)) {
      String[] repeated = part.split(" x ", -1);
      List<String> words = List.of(repeated[repeated.length - 1].split(" ", -1));
      for (int left = repeated.length == 1 ? 1 : Integer.parseInt(repeated[0]); left > 0; left--)
        text.append(
            words.stream()
                .map(word -> expand(word, random))
                .collect(Collectors.joining(" ", "", "\n")));
    }
    return text.toString();
  }

  private static String expand(String word, Random random) {
    String[] letters = word.split(":", -1);
    if (letters.length == 2)
      return random
          .ints(Integer.parseInt(letters[0]), 0, letters[1].length())
          .mapToObj(i -> letters[1].substring(i, i + 1))
          .collect(Collectors.joining());
    String[] range = word.split("\\.\\.", -1);
    return range.length == 1
        ? word
        : Long.toString(random.nextLong(Long.parseLong(range[0]), Long.parseLong(range[1]) + 1));
  }
}
