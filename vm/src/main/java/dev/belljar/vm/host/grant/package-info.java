/** What a guest may reach, and how much of it. The other packages of the host consult these. */
@NullMarked
package dev.belljar.vm.host.grant;

import org.jspecify.annotations.NullMarked;
