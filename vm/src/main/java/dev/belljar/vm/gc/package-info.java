/**
 * The generational collector. {@link dev.belljar.vm.gc.Heap} is the plan: it combines the spaces,
 * chooses between a minor and a full collection, and reaches the rest of the VM only through {@link
 * dev.belljar.vm.gc.Roots}, so a test can stand in for the runtime.
 *
 * <pre>
 * | class slots | small raw | frozen | old ... | survivor | eden | survivor | large raw |
 * </pre>
 *
 * <p>A snapshot is a prefix of the block, and so fits a heap of any size.
 *
 * <p>A guest can write any byte of its block. The collectors use unmasked pointers for speed, so
 * they check each reference against a space, and each size against that space's end, before they
 * follow it. Every loop advances through a space or a host-side table, never along a chain in the
 * heap.
 */
@NullMarked
package dev.belljar.vm.gc;

import org.jspecify.annotations.NullMarked;
