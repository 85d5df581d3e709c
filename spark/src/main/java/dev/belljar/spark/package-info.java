/**
 * Runs code that you do not trust on Apache Spark: a {@link dev.belljar.spark.GuestFunction} in
 * queries, and jobs and submissions through {@link dev.belljar.spark.SparkJobs}. Files reach the
 * executors as a broadcast, and never as part of their class path.
 */
@NullMarked
package dev.belljar.spark;

import org.jspecify.annotations.NullMarked;
