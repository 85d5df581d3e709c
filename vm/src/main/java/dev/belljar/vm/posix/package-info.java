/**
 * The C library, called through {@code java.lang.foreign}. Nothing here knows of guests: only
 * {@code host} and {@code memory} may make a call, and they check what they pass.
 *
 * <p>Constants and structures are those of 64-bit Linux.
 */
@NullMarked
package dev.belljar.vm.posix;

import org.jspecify.annotations.NullMarked;
