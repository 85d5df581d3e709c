/** {@code belljar inspect}: classes and class paths, without running them. */
@NullMarked
package dev.belljar.cli.inspect;

import org.jspecify.annotations.NullMarked;
