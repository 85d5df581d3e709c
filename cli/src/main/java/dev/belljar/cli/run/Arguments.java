package dev.belljar.cli.run;

import dev.belljar.cli.options.UsageException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words of a command line, read from the left. An {@code @file} is expanded only when the
 * parser reaches it, which is why those among the guest's arguments stay as they are.
 */
final class Arguments {
  private final Caller caller;
  private final Deque<String> typed;
  private final Deque<String> fromFile = new ArrayDeque<>();
  private boolean expandFiles = true;
  private boolean wasInFile;

  Arguments(List<String> words, Caller caller) {
    this.caller = caller;
    typed = new ArrayDeque<>(words);
  }

  /** The next word, or null at the end. */
  @Nullable String next() {
    String word = expandNext();
    if (word != null) caller.check(word);
    return word;
  }

  /** Whether the last word came from an {@code @file}. */
  boolean wasInFile() {
    return wasInFile;
  }

  private @Nullable String expandNext() {
    wasInFile = false;
    while (fromFile.isEmpty()) {
      String word = typed.poll();
      if (word == null || !expandFiles || !word.startsWith("@") || word.length() == 1) {
        return word;
      }
      if (word.startsWith("@@")) {
        return word.substring(1);
      }
      caller.check(word);
      fromFile.addAll(ArgumentFile.read(caller.directory().resolve(word.substring(1)).toString()));
    }
    wasInFile = true;
    return fromFile.poll();
  }

  /** The value of an option: what follows its equals sign, or else the next word. */
  String valueOf(String option) {
    int equals = option.indexOf('=');
    String value = equals >= 0 ? option.substring(equals + 1) : next();
    if (value == null || equals < 0 && value.startsWith("-")) {
      throw UsageException.invalid(option, "it needs a value");
    }
    return value;
  }

  /** Like {@link #valueOf}, for the options that have no use for an empty value. */
  String nonEmptyValueOf(String option) {
    String value = valueOf(option);
    if (value.isEmpty()) {
      throw UsageException.invalid(option, "it needs a value");
    }
    return value;
  }

  void stopExpandingFiles() {
    expandFiles = false;
  }

  /** The words that have not been read, untouched. */
  List<String> remaining() {
    List<String> words = new ArrayList<>(fromFile);
    words.addAll(typed);
    return words;
  }
}
