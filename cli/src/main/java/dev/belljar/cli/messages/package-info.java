/** The words and exit statuses that several commands share. */
@NullMarked
package dev.belljar.cli.messages;

import org.jspecify.annotations.NullMarked;
