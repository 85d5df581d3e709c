package dev.belljar.vm.outcome;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A guest's throwable, copied to the host. Its text, frames and causes are cut to a bounded size.
 *
 * @param type the binary name of its class
 * @param outOfMemory whether it or one of its causes is an {@code OutOfMemoryError}
 */
public record Thrown(
    String type,
    @Nullable String message,
    List<StackTraceElement> frames,
    @Nullable Thrown cause,
    boolean outOfMemory) {}
