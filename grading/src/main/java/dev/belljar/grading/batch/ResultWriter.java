package dev.belljar.grading.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.belljar.Explanation;
import dev.belljar.GuestException;
import dev.belljar.grading.job.Report;
import dev.belljar.grading.job.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes each result as one whole line, as soon as there is one. */
public final class ResultWriter {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private final OutputStream out;
  private final Consumer<Verdict> progress;

  public ResultWriter(OutputStream out, Consumer<Verdict> progress) {
    this.out = out;
    this.progress = progress;
  }

  /** Output goes from the guest's bytes straight to the line, with no copy in the host's heap. */
  synchronized void write(@Nullable Object id, long line, Report report) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeObjectField("id", id);
      json.writeNumberField("line", line);
      write(json, report);
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new IOException("cannot write a result: " + e.getMessage(), e);
    }
    progress.accept(report.verdict());
  }

  private static void write(JsonGenerator json, Report report) throws IOException {
    List<String> notUtf8 = new ArrayList<>();
    json.writeStringField("outcome", report.verdict().toString());
    json.writeObjectField("exitCode", report.exitCode());
    writeText(json, "stdout", report.stdout(), notUtf8);
    writeText(json, "stderr", report.stderr(), notUtf8);
    json.writeNumberField("cpuMillis", report.usage().cpuTime().toMillis());
    json.writeNumberField("wallMillis", report.usage().wallTime().toMillis());
    if (report.fuel().isPresent()) json.writeNumberField("fuel", report.fuel().getAsLong());
    json.writeNumberField("peakHeapBytes", report.usage().peakHeapBytes());
    json.writeNumberField("peakStackBytes", report.peakStackBytes());
    if (report.attempts() > 1) json.writeNumberField("attempts", report.attempts());
    if (!report.collected().isEmpty()) writeCollected(json, report.collected(), notUtf8);
    if (!notUtf8.isEmpty()) {
      json.writeFieldName("notUtf8");
      json.writeArray(notUtf8.toArray(String[]::new), 0, notUtf8.size());
    }
    GuestException exception = report.exception();
    if (exception != null) {
      json.writeObjectFieldStart("exception");
      json.writeStringField("type", exception.typeName());
      json.writeStringField("message", exception.guestMessage().orElse(null));
      json.writeEndObject();
    }
    if (report.error() != null) json.writeStringField("error", report.error());
    if (!report.explanations().isEmpty()) write(json, report.explanations());
    if (report.interactor() != null) {
      json.writeObjectFieldStart("interactor");
      write(json, report.interactor());
      json.writeEndObject();
    }
  }

  private static void writeCollected(
      JsonGenerator json, List<Report.Collected> files, List<String> notUtf8) throws IOException {
    json.writeObjectFieldStart("collected");
    for (Report.Collected file : files) {
      byte[] content = file.content();
      if (content != null)
        writeText(json, file.name(), () -> new ByteArrayInputStream(content), notUtf8);
      else if (file.problem() == null) json.writeBooleanField(file.name(), true);
    }
    json.writeEndObject();
    if (files.stream().allMatch(file -> file.problem() == null)) return;
    json.writeObjectFieldStart("notCollected");
    for (Report.Collected file : files)
      if (file.problem() != null) json.writeStringField(file.name(), file.problem());
    json.writeEndObject();
  }

  private static void writeText(
      JsonGenerator json, String field, Supplier<InputStream> bytes, List<String> notUtf8)
      throws IOException {
    json.writeFieldName(field);
    json.writeString(new InputStreamReader(bytes.get(), StandardCharsets.UTF_8), /* len= */ -1);
    try (Reader strict = new InputStreamReader(bytes.get(), StandardCharsets.UTF_8.newDecoder())) {
      strict.transferTo(Writer.nullWriter());
    } catch (CharacterCodingException e) {
      notUtf8.add(field);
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
