/**
 * An isolate's heap, as the rest of the VM sees it. A {@link dev.belljar.vm.gc.Heap} reaches the VM
 * only through {@link dev.belljar.vm.gc.Roots} and {@link dev.belljar.vm.gc.Crew}, so a test can
 * stand in for the runtime. The packages below this one build on each other: {@code work} shares a
 * collection among threads, {@code space} says where objects lie, {@code trace} walks them, and
 * {@code plan} combines those parts into collectors.
 *
 * <pre>
 * | class slots | small raw | frozen | the spaces of the plan ... | large raw |
 * </pre>
 *
 * <p>A snapshot is a prefix of the block, and so fits a heap of any size and any plan.
 *
 * <p>A guest can write any byte of its block, even while a collector reads it. The collectors use
 * unmasked pointers for speed. So they read a reference or a size once, check it against the bounds
 * of the heap, and use what they checked. Every loop advances through a space or a table of their
 * own, or is bounded by the bytes that it has visited.
 */
@NullMarked
package dev.belljar.vm.gc;

import org.jspecify.annotations.NullMarked;
