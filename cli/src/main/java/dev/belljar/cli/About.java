package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** What the command says about itself. */
final class About {
  private About() {}

  static String version() {
    String version = About.class.getPackage().getImplementationVersion();
    return "Belljar "
        + Objects.requireNonNullElse(version, "(unpackaged)")
        + " on JDK "
        + Runtime.version();
  }

  static String runHelp() {
    return resource("run-help.txt");
  }

  static String resource(String name) {
    try (InputStream text = About.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8).stripTrailing();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
