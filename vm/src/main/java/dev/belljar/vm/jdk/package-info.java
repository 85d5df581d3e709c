/**
 * Binds the JDK's native methods to our implementations, which the subpackages hold, one class for
 * each JDK class.
 */
@NullMarked
package dev.belljar.vm.jdk;

import org.jspecify.annotations.NullMarked;
