/**
 * What has been observed about a method while it ran: the interpreter's counts and classes, and the
 * compiler's failed speculations. A profile only steers the compiler. A wrong one costs a
 * deoptimisation, and never a wrong result.
 */
@NullMarked
package dev.belljar.vm.profile;

import org.jspecify.annotations.NullMarked;
