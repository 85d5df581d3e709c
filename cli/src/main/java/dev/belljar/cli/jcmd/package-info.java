/** {@code belljar jcmd}, and the socket on which other commands answer it. */
@NullMarked
package dev.belljar.cli.jcmd;

import org.jspecify.annotations.NullMarked;
