package dev.belljar.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.cli.options.UsageException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits an {@code @file} into words by the rules of {@code java}.
 *
 * <p>White space separates words and {@code #} starts a comment. Single or double quotes protect
 * both, up to the end of the line. A backslash escapes only inside quotes, where it also joins a
 * line to the next. Unlike {@code java}, this skips a byte order mark.
 */
final class ArgumentFile {
  private static final int LARGEST_FILE = 64 << 20;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String text;
  private int position;

  private ArgumentFile(String text) {
    this.text = text;
    position = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
  }

  static List<String> read(String path) {
    byte[] bytes;
    try (InputStream file = new FileInputStream(path)) {
      bytes = file.readNBytes(LARGEST_FILE + 1);
    } catch (IOException e) {
      throw new UsageException("cannot read the argument file " + e.getMessage());
    }
    if (bytes.length > LARGEST_FILE) {
      throw new UsageException("the argument file " + path + " is larger than 64 MiB");
    }
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw new UsageException("the argument file " + path + " is not UTF-8 text");
    }
    return split(text);
  }

  static List<String> split(String text) {
    return new ArgumentFile(text).words();
  }

  private List<String> words() {
    List<String> words = new ArrayList<>();
    for (skipSpace(); position < text.length(); skipSpace()) {
      int start = position;
      StringBuilder word = new StringBuilder();
      while (position < text.length() && !isSpace(peek()) && peek() != '#') {
        char c = text.charAt(position++);
        if (c == '"' || c == '\'') {
          readQuoted(c, word);
        } else {
          word.append(c);
        }
      }
      if (position > start) {
        words.add(word.toString());
      } else {
        skipComment();
      }
    }
    return words;
  }

  private void readQuoted(char quote, StringBuilder word) {
    while (position < text.length() && !isLineEnd(peek())) {
      char c = text.charAt(position++);
      if (c == quote) {
        return;
      }
      if (c != '\\') {
        word.append(c);
      } else if (position == text.length() || isLineEnd(peek())) {
        skipSpace();
      } else {
        word.append(unescape(text.charAt(position++)));
      }
    }
  }

  private static char unescape(char c) {
    return switch (c) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'f' -> '\f';
      default -> c;
    };
  }

  private void skipComment() {
    while (position < text.length() && !isLineEnd(peek())) {
      position++;
    }
  }

  private void skipSpace() {
    while (position < text.length() && isSpace(peek())) {
      position++;
    }
  }

  private char peek() {
    return text.charAt(position);
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\f' || isLineEnd(c);
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r';
  }
}
