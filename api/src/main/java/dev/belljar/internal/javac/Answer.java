package dev.belljar.internal.javac;

import java.util.List;
import java.util.Map;

/**
 * What the compiler's isolate hands back.
 *
 * @param mainClass empty if the sources did not compile
 * @param packages the internal names of those that it looked for on the class path
 * @param classFiles by their relative paths
 */
public record Answer(
    String mainClass, String messages, List<String> packages, Map<String, byte[]> classFiles) {}
