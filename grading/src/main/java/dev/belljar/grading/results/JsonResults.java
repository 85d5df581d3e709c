package dev.belljar.grading.results;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.belljar.grading.course.Grade;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.trial.TestResult;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes results as lines of JSON, and as Gradescope's {@code results.json}. */
public final class JsonResults {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private JsonResults() {}

  public static void writeLine(OutputStream out, String submission, TestResult result)
      throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeStringField("submission", submission);
      json.writeStringField("test", result.className().isEmpty() ? null : result.fullName());
      json.writeStringField("outcome", result.verdict().toString());
      json.writeStringField("message", result.message().isEmpty() ? null : result.message());
      json.writeStringField("displayName", result.displayName());
      json.writeStringField("trace", result.trace());
      json.writeStringField("stdout", result.stdout());
      json.writeStringField("stderr", result.stderr());
      json.writeNumberField("cpuMillis", result.usage().cpuTime().toMillis());
      json.writeNumberField("wallMillis", result.usage().wallTime().toMillis());
      json.writeNumberField("peakHeapBytes", result.usage().peakHeapBytes());
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  public static void writeLine(OutputStream out, String submission, Grade.Lines coverage)
      throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeStringField("submission", submission);
      writeCoverage(json, coverage);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void writeCoverage(JsonGenerator json, Grade.Lines coverage) throws IOException {
    json.writeNumberField("linesCovered", coverage.covered());
    json.writeNumberField("linesTotal", coverage.total());
  }

  /** A test is worth one point. Its texts are marked as plain, since a student chose them. */
  static void writeGradescope(OutputStream out, Grade grade) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("score", grade.count(Verdict.PASSED));
      json.writeStringField("test_output_format", "text");
      json.writeStringField("test_name_format", "text");
      if (grade.coverage() != null) {
        json.writeObjectFieldStart("extra_data");
        writeCoverage(json, grade.coverage());
        json.writeEndObject();
      }
      json.writeArrayFieldStart("tests");
      for (TestResult result : grade.results()) writeGradescope(json, result);
      json.writeEndArray();
      json.writeEndObject();
    }
  }

  private static void writeGradescope(JsonGenerator json, TestResult result) throws IOException {
    boolean passed = result.verdict() == Verdict.PASSED;
    boolean skipped = result.verdict() == Verdict.SKIPPED;
    json.writeStartObject();
    json.writeStringField("name", result.className().isEmpty() ? "submission" : result.fullName());
    json.writeNumberField("score", passed ? 1 : 0);
    json.writeNumberField("max_score", skipped ? 0 : 1);
    if (!skipped) json.writeStringField("status", passed ? "passed" : "failed");
    json.writeStringField(
        "output",
        Stream.of(
                passed ? "" : result.verdict() + ": " + result.message(),
                result.stdout(),
                result.stderr())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("\n")));
    json.writeEndObject();
  }
}
