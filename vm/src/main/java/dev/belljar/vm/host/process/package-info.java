/** Child processes, the environment and accounts, as far as a guest may know them. */
@NullMarked
package dev.belljar.vm.host.process;

import org.jspecify.annotations.NullMarked;
