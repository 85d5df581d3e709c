/** Runs the JDK's compiler as a guest. */
@NullMarked
package dev.belljar.internal.javac;

import org.jspecify.annotations.NullMarked;
