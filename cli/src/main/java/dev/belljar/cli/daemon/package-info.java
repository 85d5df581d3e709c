/** {@code belljar run --daemon}: the client that the launcher starts, and the resident engine. */
@NullMarked
package dev.belljar.cli.daemon;

import org.jspecify.annotations.NullMarked;
