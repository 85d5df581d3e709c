package dev.belljar.vm.options;

import org.jspecify.annotations.Nullable;

/**
 * The options of an engine that whoever starts the host JVM gives as system properties. The VM
 * reads no such property anywhere else.
 *
 * @param prebuiltNatives {@code belljar.natives}: an index of bridges to natives that were made
 *     beforehand; without one they are made as they are needed
 * @param spinsCallSites {@code belljar.shortcuts}: false leaves all call sites to the JDK's
 *     bootstrap methods
 * @param printGraph {@code belljar.printGraph}: the name of the methods whose graphs the
 *     compilation log shows
 * @param debug {@code belljar.debug}: whether a fault in the compiler ends the isolate
 */
public record ExpertOptions(
    @Nullable String prebuiltNatives,
    boolean spinsCallSites,
    @Nullable String printGraph,
    boolean debug) {
  public static ExpertOptions ofHost() {
    return new ExpertOptions(
        System.getProperty("belljar.natives"),
        !"false".equals(System.getProperty("belljar.shortcuts")),
        System.getProperty("belljar.printGraph"),
        Boolean.getBoolean("belljar.debug"));
  }
}
