package dev.belljar.grading.guest;

import org.jspecify.annotations.Nullable;

/** The classes and resources of the tests. They stay on the host, where no path leads to them. */
public interface Material {
  byte @Nullable [] read(String path);
}
