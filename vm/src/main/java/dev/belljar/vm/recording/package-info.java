/**
 * Records a run for its report: failures, heap, loads, allocation, time and compilation.
 *
 * <p>The {@link dev.belljar.vm.recording.Recorder} observes one isolate, and hands each event to
 * the part that keeps its kind. Every part has a fixed bound, and gets coarser when it reaches it,
 * so a run of any length takes about the same room. Each thread samples its own stack, so nothing
 * stops the guest.
 */
@NullMarked
package dev.belljar.vm.recording;

import org.jspecify.annotations.NullMarked;
