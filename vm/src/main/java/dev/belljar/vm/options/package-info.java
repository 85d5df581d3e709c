/** The settings of an engine and of an isolate, as plain records. */
@NullMarked
package dev.belljar.vm.options;

import org.jspecify.annotations.NullMarked;
