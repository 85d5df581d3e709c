/**
 * The {@code belljar} command: a client of the public library, with a package for each subcommand.
 * {@link dev.belljar.cli.Main} starts {@code run} itself, and leaves the others to picocli.
 */
@NullMarked
package dev.belljar.cli;

import org.jspecify.annotations.NullMarked;
