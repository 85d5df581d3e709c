package dev.belljar.cli.messages;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The texts that come with the command. */
public final class Resources {
  private Resources() {}

  public static String text(String name) {
    try (InputStream text = Resources.class.getResourceAsStream("/dev/belljar/cli/" + name)) {
      return new String(Objects.requireNonNull(text, name).readAllBytes(), StandardCharsets.UTF_8)
          .stripTrailing();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
