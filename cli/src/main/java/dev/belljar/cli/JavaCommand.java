package dev.belljar.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code bin/java} runs: {@code run} with every grant, and the options that java takes from
 * variables.
 */
final class JavaCommand {
  private JavaCommand() {}

  static int execute(List<String> words) {
    List<String> launcherOptions = pickUp("JDK_JAVA_OPTIONS", "NOTE: ");
    List<String> all = new ArrayList<>(pickUp("JAVA_TOOL_OPTIONS", ""));
    all.addAll(launcherOptions);
    all.add("--allow-all");
    all.addAll(words);
    return RunCommand.execute(all);
  }

  private static List<String> pickUp(String variable, String prefix) {
    String value = System.getenv(RunCommand.HIDING_PREFIX + variable);
    if (value == null) return List.of();
    System.err.println(prefix + "Picked up " + variable + ": " + value);
    // Unlike in an argument file, a backslash or a hash sign stands for itself.
    List<String> words = new ArrayList<>();
    Matcher word = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+").matcher(value);
    while (word.find()) words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
    return words;
  }
}
