package dev.belljar.grading.course;

import dev.belljar.Grants;
import dev.belljar.Limits;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How submissions are graded.
 *
 * @param tests a folder, zip or jar of sources or classes
 * @param files a folder whose contents each test gets in its working folder
 * @param limits those of each test
 * @param seeds how many deterministic schedules each test must pass under; zero for one real run
 */
public record Course(
    Path tests,
    List<Path> libraries,
    @Nullable Path files,
    Limits limits,
    Grants grants,
    int seeds,
    boolean measuresCoverage) {}
