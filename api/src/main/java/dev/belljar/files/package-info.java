/** The files that go into guests: source trees, and folders for a guest to work in. */
@NullMarked
package dev.belljar.files;

import org.jspecify.annotations.NullMarked;
