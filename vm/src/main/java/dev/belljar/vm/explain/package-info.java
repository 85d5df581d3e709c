/**
 * Says why a guest failed, and shows what a running one holds.
 *
 * <p>The core only notes {@link dev.belljar.vm.clues.Clue}s where it throws. {@link Explanations}
 * turns them into words once an error turns out to be uncaught. Nothing here runs guest code or
 * allocates in the guest's heap, so the guest cannot tell, and a full heap is no obstacle.
 */
@NullMarked
package dev.belljar.vm.explain;

import org.jspecify.annotations.NullMarked;
