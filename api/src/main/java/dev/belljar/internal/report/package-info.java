/** Turns the recording of a run into one page of HTML. The page's own files are resources here. */
@NullMarked
package dev.belljar.internal.report;

import org.jspecify.annotations.NullMarked;
