package dev.belljar.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.belljar.Explanation;
import dev.belljar.GuestException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each result as one whole line, as soon as there is one. */
final class ResultWriter {
  private static final JsonFactory JSON = new JsonFactory();

  private final OutputStream out;
  private final Progress progress;

  ResultWriter(OutputStream out, Progress progress) {
    this.out = out;
    this.progress = progress;
  }

  void write(@Nullable Object id, long line, Report report) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeObjectField("id", id);
      json.writeNumberField("line", line);
      json.writeStringField("outcome", report.outcome());
      json.writeObjectField("exitCode", report.exitCode());
      json.writeStringField("stdout", report.stdout());
      json.writeStringField("stderr", report.stderr());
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
    }
    synchronized (this) {
      try {
        text.writeTo(out);
      } catch (IOException e) {
        throw new IOException("cannot write a result: " + e.getMessage(), e);
      }
      progress.add(report.outcome());
    }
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
