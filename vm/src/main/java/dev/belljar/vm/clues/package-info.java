/** What the VM notes as it throws an error, so that the error can be explained later. */
@NullMarked
package dev.belljar.vm.clues;

import org.jspecify.annotations.NullMarked;
