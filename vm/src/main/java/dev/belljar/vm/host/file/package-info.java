/** Files, folders, links, locks and watches, within a guest's grants. */
@NullMarked
package dev.belljar.vm.host.file;

import org.jspecify.annotations.NullMarked;
