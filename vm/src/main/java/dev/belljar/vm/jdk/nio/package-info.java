/**
 * The natives of {@code sun.nio.fs} and of the file channels in {@code sun.nio.ch}. They are system
 * calls in all but name: paths and buffers arrive as addresses in the guest's raw memory.
 */
@NullMarked
package dev.belljar.vm.jdk.nio;

import org.jspecify.annotations.NullMarked;
