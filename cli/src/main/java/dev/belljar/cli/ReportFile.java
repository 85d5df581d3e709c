package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.runtime.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The page of {@code --report}. It is opened before the guest starts, so that a bad path costs no
 * run, and so that no guest can put a link in its place.
 */
final class ReportFile {
  private static final String CHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final byte[] OPENING = "<!doctype html><!-- Belljar report -->".getBytes(UTF_8);

  private final Path file;
  private final OutputStream out;
  private final Recorder recorder = new Recorder();

  /** Replaces only an earlier report: in {@code --report Main.java}, the path was forgotten. */
  ReportFile(Path file) {
    this.file = file;
    try {
      if (Files.isRegularFile(file) && Files.size(file) > 0 && !isReport(file))
        throw new IOException("it exists, and is not a report");
      out = Files.newOutputStream(file);
    } catch (IOException e) {
      throw new UsageException(failure(e));
    }
  }

  private static boolean isReport(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(OPENING, in.readNBytes(OPENING.length));
    }
  }

  /** Records the isolate that the engine makes next. */
  void record(Engine engine) {
    engine.observeNext(recorder);
  }

  /** Once the isolate is closed. Returns false, having said why, if it could not be written. */
  boolean write(String program, String outcome, List<Explanation> explanations) {
    try (out) {
      out.write(page(ReportData.of(recorder, program, outcome, explanations)).getBytes(UTF_8));
      return true;
    } catch (IOException e) {
      System.err.println("belljar: " + failure(e));
      return false;
    }
  }

  private static String page(Map<String, Object> data) throws IOException {
    // Without a "<", no name can end the element that holds the data.
    String json = TreeWriter.json(data).replace("<", "\\u003c");
    String template = About.resource("report/page.html");
    StringBuilder page = new StringBuilder();
    Matcher slot = Pattern.compile("/\\* include (\\S+) \\*/").matcher(template);
    int copied = 0;
    for (; slot.find(); copied = slot.end()) {
      String name = Objects.requireNonNull(slot.group(1));
      page.append(template, copied, slot.start())
          .append(
              name.equals("data")
                  ? json
                  : About.resource(name.equals("charts") ? CHARTS : "report/" + name));
    }
    return page.append(template, copied, template.length()).append('\n').toString();
  }

  private String failure(IOException problem) {
    return "cannot write the report " + file + ": " + FileProblems.of(problem);
  }
}
