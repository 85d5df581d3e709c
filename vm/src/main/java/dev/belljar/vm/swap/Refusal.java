package dev.belljar.vm.swap;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.GuestThread;

/** Why a class cannot be changed as asked. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String className, String reason) {
    this(className.replace('/', '.') + ": " + reason);
  }

  Refusal(String sentence) {
    super(sentence, null, false, false);
  }

  /** For a change that is right in itself, but does not fit the guest's state. */
  static Refusal restart(VmClass type, String reason) {
    return new Refusal(type.name(), reason + ", so a restart is needed");
  }

  /** For the guest's exception in flight. */
  static Refusal ofPending(GuestThread thread, String className, String context) {
    Thrown thrown = Throwables.copy(thread, thread.handle(thread.takeException()), false);
    Thrown cause = thrown.cause();
    if (cause != null && thrown.type().equals("java.lang.ExceptionInInitializerError"))
      thrown = cause;
    return new Refusal(
        className,
        context + thrown.type() + (thrown.message() == null ? "" : ": " + thrown.message()));
  }
}
