package dev.belljar.grading.job;

import dev.belljar.GarbageCollector;
import dev.belljar.Limits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a batch.
 *
 * @param main the class to run, or null if there is a source file
 */
public record Job(
    List<Path> classPath,
    @Nullable String main,
    @Nullable Path source,
    List<String> options,
    List<String> arguments,
    String stdin,
    Limits limits,
    @Nullable GarbageCollector collector,
    @Nullable Duration pauseGoal) {}
