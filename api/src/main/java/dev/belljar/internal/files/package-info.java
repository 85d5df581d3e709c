/**
 * Code on disk that may change at any time. {@link dev.belljar.internal.files.Stamps} is the one
 * test of whether files have changed. {@link dev.belljar.internal.files.Inputs} applies it to what
 * a snapshot or a compilation was made from, and {@link dev.belljar.internal.files.Watcher} polls
 * it.
 */
@NullMarked
package dev.belljar.internal.files;

import org.jspecify.annotations.NullMarked;
