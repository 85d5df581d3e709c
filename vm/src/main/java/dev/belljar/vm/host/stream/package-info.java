/**
 * Descriptors, the table that numbers them, and the means to end calls that are blocked on them.
 */
@NullMarked
package dev.belljar.vm.host.stream;

import org.jspecify.annotations.NullMarked;
