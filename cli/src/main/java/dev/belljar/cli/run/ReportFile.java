package dev.belljar.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.Result;
import dev.belljar.cli.messages.FileProblems;
import dev.belljar.cli.options.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The page of {@code --report}. It is opened before the guest starts, so that a bad path costs no
 * run, and so that no guest can put a link in its place.
 */
final class ReportFile implements AutoCloseable {
  private static final byte[] OPENING = "<!doctype html><!-- Belljar report -->".getBytes(UTF_8);

  private final Path file;
  private final OutputStream out;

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

  /** Returns false, having said why, if it could not be written. */
  boolean write(Result result, PrintStream complaints) {
    try (out) {
      result.writeReport(out);
      return true;
    } catch (IOException e) {
      complaints.println("belljar: " + failure(e));
      return false;
    }
  }

  /** Closes the file even if the run did not start, and so wrote nothing. */
  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String failure(IOException problem) {
    return "cannot write the report " + file + ": " + FileProblems.of(problem);
  }
}
