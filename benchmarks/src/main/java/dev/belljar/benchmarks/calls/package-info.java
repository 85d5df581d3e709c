/** JMH benchmarks of calls between host and guest. */
@NullMarked
package dev.belljar.benchmarks.calls;

import org.jspecify.annotations.NullMarked;
