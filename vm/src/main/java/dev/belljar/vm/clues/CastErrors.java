package dev.belljar.vm.clues;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;

/** The error of a failed cast, in HotSpot's words and with its clue. */
public final class CastErrors {
  private CastErrors() {}

  public static GuestException raise(GuestThread thread, VmClass from, VmClass to) {
    GuestException raised =
        thread.raise(
            "java/lang/ClassCastException",
            "class "
                + from
                + " cannot be cast to class "
                + to
                + " ("
                + Whereabouts.ofBoth(thread, from, to)
                + ")");
    return Clues.attach(thread, raised, new Clue.FailedCast(from, to));
  }
}
