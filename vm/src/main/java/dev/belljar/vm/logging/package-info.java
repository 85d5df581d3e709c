/** An isolate's log, in the format of HotSpot's {@code -Xlog}. */
@NullMarked
package dev.belljar.vm.logging;

import org.jspecify.annotations.NullMarked;
