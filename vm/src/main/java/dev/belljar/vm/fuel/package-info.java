/**
 * Counts a guest's work, and runs its threads in an order that depends on that count alone.
 *
 * <p>{@link dev.belljar.vm.fuel.Fuel} hands out slices of fuel to threads. In deterministic mode a
 * {@link dev.belljar.vm.fuel.Scheduler} lets one of them run at a time, and the count is the clock.
 */
@NullMarked
package dev.belljar.vm.fuel;

import org.jspecify.annotations.NullMarked;
