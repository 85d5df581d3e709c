/**
 * How a host method stands in for a JDK method: the annotations that mark it, and the calling
 * convention that its bridge shares with compiled code.
 */
@NullMarked
package dev.belljar.vm.binding;

import org.jspecify.annotations.NullMarked;
