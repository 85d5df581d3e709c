/**
 * The block of raw memory that holds all of an isolate's objects, and the layout of those objects.
 *
 * <p>An <em>address</em> is a byte offset into the block. A <em>reference</em> is an unsigned count
 * of 8-byte words, and zero is null. A <em>pointer</em> is an absolute host address; guests never
 * see one.
 */
@NullMarked
package dev.belljar.vm.memory;

import org.jspecify.annotations.NullMarked;
