package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown file in which each set of workloads owns the text between its two markers. */
record Page(Path file) {
  /** A chart of fewer rows says no more than its table. */
  private static final int FEWEST_CHARTED_ROWS = 3;

  private record Span(int start, int end) {}

  /** Fails unless the section is there, so that no run is wasted on finding that out. */
  void require(String section) throws IOException {
    find(section, Files.readString(file));
  }

  /** Replaces one section and its chart, and leaves the rest of the page as it is. */
  void write(String section, String method, Table table) throws IOException {
    if (table.rows().size() < FEWEST_CHARTED_ROWS) write(section, method, table.markdown());
    else write(section, method, table.markdown(), Chart.svg(table));
  }

  void write(String section, String method, String table, String svg) throws IOException {
    require(section);
    String chart = "charts/" + section + ".svg";
    Files.createDirectories(file.resolveSibling("charts"));
    Files.writeString(file.resolveSibling(chart), svg);
    write(section, method, table + "\n![The ratios of the table above](" + chart + ")\n");
  }

  void write(String section, String method, String markdown) throws IOException {
    String page = Files.readString(file);
    Span span = find(section, page);
    String text = "\n\n" + method + "\n\n" + markdown + "\n";
    if (page.contains("\r\n")) {
      text = text.replace("\n", "\r\n");
    }
    Files.writeString(file, page.substring(0, span.start()) + text + page.substring(span.end()));
  }

  private Span find(String section, String page) throws IOException {
    String opening = "<!-- bench " + section + " -->";
    String closing = "<!-- /bench " + section + " -->";
    int start = page.indexOf(opening);
    int end = page.indexOf(closing, start);
    if (start < 0 || end < 0) {
      throw new IOException(file + " needs the line " + opening + " and, after it, " + closing);
    }
    return new Span(start + opening.length(), end);
  }
}
