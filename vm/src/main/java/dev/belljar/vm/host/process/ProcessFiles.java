package dev.belljar.vm.host.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** What the system says of this process in {@code /proc}. */
public final class ProcessFiles {
  private ProcessFiles() {}

  /** One character for each byte. */
  public static String read(String name) {
    try (InputStream in = new FileInputStream("/proc/self/".concat(name))) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
