package dev.belljar.internal.options;

import dev.belljar.vm.host.process.ClientProcess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Turns the names of files in options into paths.
 *
 * @param directory where relative paths start
 * @param client null unless the guest takes another process than the host's for its own
 */
public record OptionPaths(Path directory, @Nullable ClientProcess client) {
  /** Resolves a file to write, in whose name {@code %p} stands for the process's id. */
  Path output(String name) {
    return directory.resolve(name.replace("%p", Long.toString(ClientProcess.idOf(client))));
  }
}
