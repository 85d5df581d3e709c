/** {@code belljar batch}. */
@NullMarked
package dev.belljar.cli.batch;

import org.jspecify.annotations.NullMarked;
