package dev.belljar.cli.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.belljar.Explanation;
import dev.belljar.GuestException;
import dev.belljar.grading.job.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each result as one whole line, as soon as there is one. */
final class ResultWriter {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private final OutputStream out;
  private final Progress progress;

  ResultWriter(OutputStream out, Progress progress) {
    this.out = out;
    this.progress = progress;
  }

  /** Output goes from the guest's bytes straight to the line, with no copy in the host's heap. */
  synchronized void write(@Nullable Object id, long line, Report report) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeObjectField("id", id);
      json.writeNumberField("line", line);
      json.writeStringField("outcome", report.verdict().toString());
      json.writeObjectField("exitCode", report.exitCode());
      writeText(json, "stdout", report.stdout());
      writeText(json, "stderr", report.stderr());
      json.writeNumberField("cpuMillis", report.usage().cpuTime().toMillis());
      json.writeNumberField("wallMillis", report.usage().wallTime().toMillis());
      json.writeNumberField("peakHeapBytes", report.usage().peakHeapBytes());
      GuestException exception = report.exception();
      if (exception != null) {
        json.writeObjectFieldStart("exception");
        json.writeStringField("type", exception.typeName());
        json.writeStringField("message", exception.guestMessage().orElse(null));
        json.writeEndObject();
      }
      if (report.error() != null) json.writeStringField("error", report.error());
      if (!report.explanations().isEmpty()) write(json, report.explanations());
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new IOException("cannot write a result: " + e.getMessage(), e);
    }
    progress.add(report.verdict().toString());
  }

  private static void writeText(JsonGenerator json, String field, InputStream bytes)
      throws IOException {
    json.writeFieldName(field);
    json.writeString(new InputStreamReader(bytes, StandardCharsets.UTF_8), /* len= */ -1);
  }

  private static void write(JsonGenerator json, List<Explanation> explanations) throws IOException {
    json.writeArrayFieldStart("explanations");
    for (Explanation explanation : explanations) {
      json.writeStartObject();
      json.writeStringField("kind", explanation.kind());
      json.writeStringField("summary", explanation.summary());
      json.writeArrayFieldStart("facts");
      for (Explanation.Fact fact : explanation.facts())
        json.writeArray(new String[] {fact.name(), fact.value()}, 0, 2);
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
