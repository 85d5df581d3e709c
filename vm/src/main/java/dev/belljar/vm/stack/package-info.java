/** The layout of a guest's frames, and the one walker of them. */
@NullMarked
package dev.belljar.vm.stack;

import org.jspecify.annotations.NullMarked;
