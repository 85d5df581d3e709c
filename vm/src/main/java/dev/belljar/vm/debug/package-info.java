/**
 * The agent through which a debugger sees one isolate, over the Java Debug Wire Protocol (JDWP).
 *
 * <p>The agent's own thread reads and answers commands. Each guest thread reports its own events,
 * and suspends itself: between two instructions of an interpreted frame, or as it comes back from a
 * wait. A compiled frame gets there by deoptimising. docs/debugging.md has the whole design.
 */
@NullMarked
package dev.belljar.vm.debug;

import org.jspecify.annotations.NullMarked;
