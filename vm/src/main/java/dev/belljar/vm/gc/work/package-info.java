/**
 * How several threads share one collection: a {@link dev.belljar.vm.gc.work.Gang} runs a piece of
 * work on all of them, and {@link dev.belljar.vm.gc.work.WorkQueues} keep them all busy. With a
 * gang of one, the same code is the serial collector.
 */
@NullMarked
package dev.belljar.vm.gc.work;

import org.jspecify.annotations.NullMarked;
