/**
 * The {@code belljar} command.
 *
 * <p>{@link dev.belljar.cli.RunParser} reads the options of {@code belljar run}, which are those of
 * {@code java}, into plain records, and {@link dev.belljar.cli.RunCommand} hands these to the VM.
 * That path stays clear of picocli: no library knows the grammar of {@code java}, and building a
 * picocli model would slow every start. Everything else is {@link dev.belljar.cli.TopCommand}.
 */
@NullMarked
package dev.belljar.cli;

import org.jspecify.annotations.NullMarked;
