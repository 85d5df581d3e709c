package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.IsolateListener;

/** Notes why an initialiser failed. Later uses of its class get an error that does not say. */
public final class InitializerClues implements IsolateListener {
  @Override
  public void initializationFailed(
      GuestThread thread, VmClass type, Handle failure, Handle summary) {
    Thrown first = Throwables.copy(thread, failure, false);
    while (first.cause() != null) first = first.cause();
    Clue clue = new Clue.FailedInitializer(type, ThreadSketch.nameOf(thread), first);
    Clues.of(thread.isolate()).note(thread, summary.ref(), clue);
  }
}
