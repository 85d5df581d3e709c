package dev.belljar.cli.run;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code bin/java} runs: {@code run} with every grant, and the options that java takes from
 * variables.
 */
public final class JavaCommand {
  private JavaCommand() {}

  /** Takes {@code run} or {@code java}, and the words after that. */
  public static int executeEither(List<String> words, Caller caller) {
    List<String> rest = words.subList(1, words.size());
    return words.getFirst().equals("run")
        ? new RunCommand(caller).execute(rest)
        : execute(rest, caller);
  }

  static int execute(List<String> words, Caller caller) {
    List<String> launcherOptions = pickUp(caller, "JDK_JAVA_OPTIONS", "NOTE: ");
    List<String> all = new ArrayList<>(pickUp(caller, "JAVA_TOOL_OPTIONS", ""));
    all.addAll(launcherOptions);
    all.add("--allow-all");
    all.addAll(words);
    return new RunCommand(caller).execute(all);
  }

  private static List<String> pickUp(Caller caller, String variable, String prefix) {
    String value = caller.variable(variable);
    if (value == null) return List.of();
    caller.err().println(prefix + "Picked up " + variable + ": " + value);
    // Unlike in an argument file, a backslash or a hash sign stands for itself.
    List<String> words = new ArrayList<>();
    Matcher word = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+").matcher(value);
    while (word.find()) words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
    return words;
  }
}
