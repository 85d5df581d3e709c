package dev.belljar.grading.results;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.belljar.grading.course.Grade;
import dev.belljar.grading.job.Verdict;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A folder of results. Each file in it is whole at any moment, so a run may be interrupted. */
public final class GradeBook implements AutoCloseable {
  public static final String SUMMARY = "grades.csv";

  /** A spreadsheet would take such a cell for a formula. */
  private static final Pattern FORMULA = Pattern.compile("^(?=\\s*[=+@-]|[\\t\\r])");

  private interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Path folder;
  private final boolean hasCoverage;
  private final String header;
  private final SortedMap<String, String> rows = new TreeMap<>();

  public GradeBook(Path folder, boolean hasCoverage) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.hasCoverage = hasCoverage;
    List<String> names =
        new ArrayList<>(List.of("submission", "passed", "failed", "skipped", "total"));
    if (hasCoverage) names.addAll(List.of("linesCovered", "linesTotal"));
    header = row(names);
    Files.writeString(folder.resolve(SUMMARY), header);
  }

  public synchronized void add(Grade grade) throws IOException {
    Path own = Files.createDirectories(folder.resolve(grade.submission()));
    replace(own.resolve("TEST-results.xml"), out -> JUnitXml.write(out, grade));
    replace(own.resolve("results.json"), out -> JsonResults.writeGradescope(out, grade));
    List<Object> cells =
        new ArrayList<>(
            List.of(
                FORMULA.matcher(grade.submission()).replaceFirst("'"),
                grade.count(Verdict.PASSED),
                grade.failed(),
                grade.count(Verdict.SKIPPED),
                grade.results().size()));
    Grade.Lines lines = grade.coverage();
    if (hasCoverage)
      cells.addAll(lines == null ? List.of("", "") : List.of(lines.covered(), lines.total()));
    String row = row(cells);
    rows.put(grade.submission(), row);
    Files.writeString(folder.resolve(SUMMARY), row, StandardOpenOption.APPEND);
  }

  private static String row(List<?> cells) throws IOException {
    StringWriter text = new StringWriter();
    try (CsvWriter csv = CsvWriter.builder().build(text)) {
      csv.writeRecord(cells.stream().map(String::valueOf).toList());
    }
    return text.toString();
  }

  private static void replace(Path file, Content content) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName());
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
      content.writeTo(out);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Sorts the summary, whose rows came as their submissions finished. */
  @Override
  public synchronized void close() throws IOException {
    byte[] sorted = (header + String.join("", rows.values())).getBytes(StandardCharsets.UTF_8);
    replace(folder.resolve(SUMMARY), out -> out.write(sorted));
  }
}
