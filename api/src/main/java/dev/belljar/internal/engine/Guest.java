package dev.belljar.internal.engine;

import dev.belljar.internal.calls.Bridge;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.runtime.Isolate;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * An isolate of the VM's, with what the library keeps beside it.
 *
 * @param recorder null unless a report can be written
 * @param bridge null unless it was made to be called
 * @param debugAddress null unless it listens for a debugger
 */
public record Guest(
    Isolate isolate,
    Captures captures,
    @Nullable Recorder recorder,
    @Nullable Bridge bridge,
    @Nullable InetSocketAddress debugAddress) {
  /** A program's own limits cover all that runs in its isolate. */
  public Callers.Allowance allowance() {
    return bridge == null ? Callers.NO_LIMITS : bridge.allowance();
  }
}
