/**
 * Loaded classes: hierarchy, layout, members and method selection. Isolates share these objects, so
 * they hold no guest reference. Mirrors, statics and initialisation state live in each isolate.
 */
@NullMarked
package dev.belljar.vm.classes;

import org.jspecify.annotations.NullMarked;
