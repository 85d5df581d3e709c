/** The natives behind {@code java.lang.management}. A guest's beans describe its own isolate. */
@NullMarked
package dev.belljar.vm.jdk.management;

import org.jspecify.annotations.NullMarked;
