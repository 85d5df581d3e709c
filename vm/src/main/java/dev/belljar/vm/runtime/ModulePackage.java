package dev.belljar.vm.runtime;

import java.util.Set;

/**
 * A package of a named module.
 *
 * @param exportedTo keys of modules, as {@link Modules} gives them
 */
record ModulePackage(int moduleId, Set<Integer> exportedTo) {}
