/** Lets the embedder's threads call into an isolate, within the limits of a call. */
@NullMarked
package dev.belljar.vm.embedding;

import org.jspecify.annotations.NullMarked;
