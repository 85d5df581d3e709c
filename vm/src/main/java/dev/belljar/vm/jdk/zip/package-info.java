/** The natives of {@code java.util.zip}, over the host's own zlib streams and checksums. */
@NullMarked
package dev.belljar.vm.jdk.zip;

import org.jspecify.annotations.NullMarked;
