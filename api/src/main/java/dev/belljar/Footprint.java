package dev.belljar;

/**
 * An estimate of the host's memory that an isolate or a snapshot takes. Use it to decide how many
 * to have at once.
 *
 * @param hostHeapBytes in the heap of the JVM that Belljar runs in: classes and captured output
 * @param nativeBytes outside that heap: the guest's heap, direct memory and stacks
 */
public record Footprint(long hostHeapBytes, long nativeBytes) {}
