/**
 * The natives through which a guest meets its collector: references, finalization and heap figures.
 */
@NullMarked
package dev.belljar.vm.jdk.memory;

import org.jspecify.annotations.NullMarked;
