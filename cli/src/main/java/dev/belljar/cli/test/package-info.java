/** {@code belljar test}: grades submissions with JUnit tests. */
@NullMarked
package dev.belljar.cli.test;

import org.jspecify.annotations.NullMarked;
