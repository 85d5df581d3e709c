/** {@code belljar batch}: jobs and results as lines of JSON, within the machine's memory. */
@NullMarked
package dev.belljar.cli.batch;

import org.jspecify.annotations.NullMarked;
