/**
 * The collectors. Each is a {@link dev.belljar.vm.gc.plan.Plan}: it lays out spaces, and chooses
 * when to copy, mark and compact which of them.
 */
@NullMarked
package dev.belljar.vm.gc.plan;

import org.jspecify.annotations.NullMarked;
