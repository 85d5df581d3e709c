package dev.belljar.vm.registry;

/**
 * A package of a named module.
 *
 * @param exportedTo a set of {@link ModuleKeys}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ModulePackage(int moduleId, int[] exportedTo) {}
