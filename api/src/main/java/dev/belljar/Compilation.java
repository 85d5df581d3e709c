package dev.belljar;

import java.util.Optional;

/**
 * What became of {@link Engine#compile}.
 *
 * @param mainClass the binary name of the class to run; empty if the file did not compile
 * @param result that of the compiler, whose messages are in {@link Result#stderr}
 */
public record Compilation(Optional<String> mainClass, Result result) {}
