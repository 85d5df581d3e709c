/** The ways in which an isolate ends. */
@NullMarked
package dev.belljar.vm.outcome;

import org.jspecify.annotations.NullMarked;
