package dev.belljar.grading.batch;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts lines into the texts of jobs. A job is one line, a pretty-printed object, or an element of
 * an array. A parser of JSON cannot do this, since it would lose all jobs behind a broken one.
 */
public final class JobTexts {
  private final Lines lines;
  private @Nullable JobText line;
  private int at;
  private boolean inArray;

  public JobTexts(InputStream in) {
    lines = new Lines(in);
  }

  /** Null at the end. The text has the number of its first line, and keeps those of the others. */
  public @Nullable JobText next() throws IOException {
    for (; line != null || advance(); line = null) {
      if (line == null) continue;
      if (line.isCut()) return takeRest(line);
      for (String text = line.text(); at < text.length(); at++) {
        char next = text.charAt(at);
        if (next == (inArray ? ']' : '[')) inArray = !inArray;
        else if (next == '{') return readObject(line);
        else if (!Character.isWhitespace(next) && !(inArray && next == ',')) return takeRest(line);
      }
    }
    return null;
  }

  private boolean advance() throws IOException {
    line = lines.next();
    at = 0;
    return line != null;
  }

  private JobText takeRest(JobText whole) {
    line = null;
    if (whole.text().stripTrailing().endsWith("]")) inArray = false;
    return whole;
  }

  private JobText readObject(JobText first) throws IOException {
    Brackets brackets = new Brackets();
    StringBuilder job = new StringBuilder();
    boolean isCut = false;
    int start = inArray ? at : 0;
    for (JobText current = first; ; start = 0) {
      String text = current.text();
      at = brackets.scan(text, at);
      // Outside an array a job has its line to itself, and the parser refuses what follows it.
      if (!inArray) at = text.length();
      isCut |= current.isCut() || job.length() + at - start > Lines.MAX_LENGTH;
      if (!isCut) job.append(text, start, at);
      // Whoever wrote half a job on one line may be waiting for the answer.
      if (brackets.depth == 0 || (current == first && !brackets.asksForMore())) break;
      if (!advance() || line == null || brackets.isLeftBy(line.text())) break;
      job.repeat('\n', (int) Math.min(line.number() - current.number(), Short.MAX_VALUE));
      current = line;
    }
    return new JobText(first.number(), job.toString(), isCut);
  }

  private static final class Brackets {
    private int depth;
    private char last;

    /** Returns the index behind the object, or the line's length. No string spans two lines. */
    int scan(String text, int from) {
      boolean inString = false;
      for (int i = from; i < text.length(); i++) {
        char next = text.charAt(i);
        if (next == '"') inString = !inString;
        else if (inString) i += next == '\\' ? 1 : 0;
        else if (next == '{' || next == '[') depth++;
        else if ((next == '}' || next == ']') && --depth == 0) return i + 1;
        if (!Character.isWhitespace(next)) last = inString ? '"' : next;
      }
      return text.length();
    }

    boolean asksForMore() {
      return "{[,:".indexOf(last) >= 0;
    }

    /** Within a job an object can only follow a colon, so any other starts the next job. */
    boolean isLeftBy(String nextLine) {
      return nextLine.stripLeading().startsWith("{") && last != ':';
    }
  }
}
