/**
 * {@code belljar run} and {@code bin/java}. They do what the launcher of {@code java} does, and
 * pass the JVM's own options on to the library. They stay clear of picocli, which does not know
 * that grammar, and whose model would slow every start.
 */
@NullMarked
package dev.belljar.cli.run;

import org.jspecify.annotations.NullMarked;
