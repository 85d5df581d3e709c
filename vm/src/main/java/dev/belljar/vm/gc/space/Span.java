package dev.belljar.vm.gc.space;

/**
 * Addresses that hold objects.
 *
 * @param young whether they follow each other with only zeros between them. Otherwise {@link
 *     ObjectStarts} says where they are.
 */
public record Span(long start, long end, boolean young) {}
