package dev.belljar.grading.trial;

import dev.belljar.grading.guest.Material;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A submission with the tests that were compiled against it.
 *
 * @param classes the folder of the submission's classes and resources
 * @param probes takes those of each isolate, if the classes are instrumented
 */
public record Subject(
    Material tests, Path classes, @Nullable Consumer<Map<Long, boolean[]>> probes) {}
