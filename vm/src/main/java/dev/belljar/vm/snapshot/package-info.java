/** Freezes isolates, and makes new ones from them. */
@NullMarked
package dev.belljar.vm.snapshot;

import org.jspecify.annotations.NullMarked;
