/** The options that several commands share. */
@NullMarked
package dev.belljar.cli.options;

import org.jspecify.annotations.NullMarked;
