/**
 * Times workloads on Belljar and on HotSpot, each in a process of its own, as a user would run
 * them. A time counts only if both gave the same checksum.
 */
@NullMarked
package dev.belljar.benchmarks;

import org.jspecify.annotations.NullMarked;
