package dev.belljar.grading.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.belljar.grading.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a job from its text. It reads on after a bad field, to find the id for the complaint. */
public final class JobParser {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Lines.MAX_LENGTH).build())
          .build();

  private final JobText line;
  private final JobFields fields;

  /**
   * @param folder where the job's paths start
   */
  public JobParser(JobText line, Path folder) {
    fields = new JobFields(folder, /* isInteractor= */ false);
    this.line = line;
  }

  /** A string or a number, once {@link #parse} has come to it. */
  @Nullable Object id() {
    return fields.id();
  }

  /**
   * @throws IllegalArgumentException if the text is not a job
   */
  public Job parse() {
    String text = line.text();
    int unreadable = text.indexOf(Lines.UNREADABLE);
    if (unreadable >= 0)
      fields.complain(
          "not UTF-8 at "
              + place(
                  (int) text.substring(0, unreadable + 1).lines().count(),
                  unreadable - text.lastIndexOf('\n', unreadable))
              + ": save the file as UTF-8, or as UTF-16 with a byte order mark");
    try (JsonParser json = JSON.createParser(text.replace(Lines.UNREADABLE, " "))) {
      if (json.nextToken() != JsonToken.START_OBJECT)
        throw new IllegalArgumentException(
            "expected a JSON object, such as {\"source\": \"Main.java\"}");
      fields.read(json);
      if (json.nextToken() != null)
        fields.complain("there is more after the job: each needs a line of its own");
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      fields.complain(
          "not valid JSON at "
              + (at == null ? place(1, 1) : place(at.getLineNr(), at.getColumnNr()))
              + ": "
              + e.getOriginalMessage().replaceAll(" \\(start marker.*", ""));
    } catch (IOException e) {
      fields.complain("not valid JSON: " + e.getMessage());
    }
    if (line.isCut())
      throw new IllegalArgumentException("longer than " + (Lines.MAX_LENGTH >> 20) + " MiB");
    return fields.toJob();
  }

  private String place(int lineOfJob, int column) {
    return (lineOfJob > 1 ? "line " + (line.number() + lineOfJob - 1) + ", " : "")
        + "column "
        + column;
  }
}
