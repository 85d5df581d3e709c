package dev.belljar.vm.registry;

/**
 * How a class file comes out of its entry in a jar. Nobody changes the arrays.
 *
 * @param deflated a whole raw deflate stream
 * @param readAfter how much of that stream zlib has read after each of the steps in which the JDK's
 *     class loaders take the file
 */
@SuppressWarnings("ArrayRecordComponent") // Inflations are never compared.
public record Inflation(byte[] deflated, byte[] inflated, int[] readAfter) {}
