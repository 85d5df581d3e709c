package dev.belljar.grading.batch;

/**
 * A line of the input, or the lines of one job.
 *
 * @param number that of its first line
 * @param isCut whether it went on beyond the longest that a job may be
 */
public record JobText(long number, String text, boolean isCut) {}
