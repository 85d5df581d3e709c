/**
 * Reads the options of HotSpot, such as {@code -Xmn8m} or {@code --add-opens=...}, as a JVM gets
 * them from its launcher. {@link dev.belljar.internal.options.VmOptions} is the way in. No library
 * knows their grammar, so it is written out here.
 */
@NullMarked
package dev.belljar.internal.options;

import org.jspecify.annotations.NullMarked;
