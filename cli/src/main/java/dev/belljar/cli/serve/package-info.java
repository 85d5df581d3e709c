/** {@code belljar serve}: a folder of applications. */
@NullMarked
package dev.belljar.cli.serve;

import org.jspecify.annotations.NullMarked;
