/** The natives of {@code java.io}, and the means to move bytes between a guest and a descriptor. */
@NullMarked
package dev.belljar.vm.jdk.io;

import org.jspecify.annotations.NullMarked;
