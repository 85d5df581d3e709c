package dev.belljar.testing;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** The checkout that is being tested. */
public final class Repository {
  private Repository() {}

  public static Path root() {
    return Path.of(requireNonNull(System.getProperty("repository.root"), "run tests with ./check"));
  }

  public static Path resolve(String path) {
    return root().resolve(path);
  }
}
