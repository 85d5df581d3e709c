/**
 * Engines, isolates and their threads: stacks, safepoints, monitors, exceptions, mirrors and class
 * initialisation. The layers above reach the guest through a {@link GuestThread} and its {@link
 * Handle}s.
 */
@NullMarked
package dev.belljar.vm.runtime;

import org.jspecify.annotations.NullMarked;
