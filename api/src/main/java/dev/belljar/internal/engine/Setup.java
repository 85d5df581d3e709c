package dev.belljar.internal.engine;

import dev.belljar.internal.calls.CallLimits;
import dev.belljar.internal.options.VmOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.options.IsolateOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one isolate starts with, in the VM's terms. It serves once.
 *
 * @param options have what {@code words} say already, but neither logs nor a program
 * @param watch null unless changes to the class path are to be swapped in
 */
public record Setup(
    IsolateOptions.Builder options,
    VmOptions words,
    HostAccess access,
    Streams streams,
    List<Path> classPath,
    CallLimits calls,
    boolean recorded,
    boolean countsFuel,
    ClassPathWatcher.@Nullable Listener watch) {}
