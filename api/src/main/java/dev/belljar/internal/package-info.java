/**
 * Calls between host and guest. Not part of the library's interface.
 *
 * <p>A {@link dev.belljar.internal.Copier} carries the values of one declared type across, and a
 * {@link dev.belljar.internal.Contract} is an interface with a copier for each parameter and
 * result. A {@link dev.belljar.internal.GuestHandle} stands for a guest's object in the host, and
 * {@link dev.belljar.internal.HostHandles} for the host's in the guest. The guest's values are
 * never trusted: their types are checked as they are read, and what they cost the host is counted
 * first.
 */
@NullMarked
package dev.belljar.internal;

import org.jspecify.annotations.NullMarked;
