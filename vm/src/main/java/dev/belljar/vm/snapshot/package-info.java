/**
 * Freezes isolates, and makes new ones from them.
 *
 * <p>{@link dev.belljar.vm.snapshot.BootRecorder} boots and warms the JDK in an engine of its own.
 * The result is a {@link dev.belljar.vm.snapshot.BootImage}: plain bytes, which may be kept on disk
 * and which any engine can load as its first {@link dev.belljar.vm.snapshot.Snapshot}. {@code
 * Freezer} takes from an isolate what must not be passed on, and {@code Restoration} gives each
 * descendant its own.
 */
@NullMarked
package dev.belljar.vm.snapshot;

import org.jspecify.annotations.NullMarked;
