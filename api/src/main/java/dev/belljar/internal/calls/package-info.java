/**
 * Calls between host and guest.
 *
 * <p>A {@link dev.belljar.internal.calls.Copier} carries the values of one declared type across,
 * and a {@link dev.belljar.internal.calls.Contract} is an interface with a copier for each
 * parameter and result. A {@link dev.belljar.internal.calls.GuestHandle} stands for a guest's
 * object in the host, and {@link dev.belljar.internal.calls.HostHandles} for the host's in the
 * guest. The guest's values are never trusted: their types are checked as they are read, and what
 * they cost the host is counted first.
 */
@NullMarked
package dev.belljar.internal.calls;

import org.jspecify.annotations.NullMarked;
