package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a class's references have resolved to: in the class itself if all who have the
 * class resolve them alike, and otherwise in the isolate. Failures always stay in the isolate.
 */
final class Links {
  /**
   * JVMS 5.4.3: a reference that failed with a {@code LinkageError} fails in the same way ever
   * after.
   */
  record Failure(
      String errorClass,
      @Nullable String message,
      @Nullable String causeClass,
      @Nullable String causeMessage) {}

  /** What a class is charged covers ordinary messages, but the guest may write its own. */
  private static final int FREE_MESSAGE_LENGTH = 512;

  private Links() {}

  /** What a pool entry has resolved to, if anything. A failure is thrown again. */
  static @Nullable Object get(GuestThread thread, VmClass from, int index) {
    Object shared = from.links()[index];
    return shared != null ? shared : getPrivate(thread, from, index);
  }

  /**
   * @param key a pool index, or the negated mirror offset of a call site
   */
  static @Nullable Object getPrivate(GuestThread thread, VmClass from, int key) {
    Object link = thread.isolate().loaders().links().get(from, key);
    if (link instanceof Failure failure) throw repeat(thread, from, failure);
    return link;
  }

  /** As {@link #get}, but a failure is returned. */
  static @Nullable Object peek(GuestThread thread, VmClass from, int index) {
    Object shared = from.links()[index];
    return shared != null ? shared : thread.isolate().loaders().links().get(from, index);
  }

  static void put(GuestThread thread, VmClass from, int index, Object link) {
    getPrivate(thread, from, index); // Another thread may have failed first.
    boolean isPrivate = link instanceof VmClass type && type.sharing() == Sharing.PRIVATE;
    if (thread.isolate().owns(from) || (from.isOfImage() && !isPrivate)) from.links()[index] = link;
    else putPrivate(thread, from, index, link);
  }

  static Object putPrivate(GuestThread thread, VmClass from, int key, Object link) {
    return thread.isolate().loaders().links().putIfAbsent(from, key, link);
  }

  /** Records the exception in flight, if it is a {@code LinkageError}. */
  static void putFailure(GuestThread thread, VmClass from, int key) {
    if (!Exceptions.isPending(thread, Constraints.LINKAGE_ERROR)) return;
    Handle error = thread.handle(thread.pendingException());
    Handle cause = error.getObject("cause");
    // HotSpot forgets the cause of a call site's failure.
    boolean hasCause = key > 0 && !cause.isNull() && cause.ref() != error.ref();
    Failure failure =
        new Failure(
            error.type().name(),
            error.getString("detailMessage"),
            hasCause ? cause.type().name() : null,
            hasCause ? cause.getString("detailMessage") : null);
    String messages = failure.message() + failure.causeMessage();
    if (messages.length() > FREE_MESSAGE_LENGTH) {
      thread
          .isolate()
          .collector()
          .metaspace()
          .chargeForText(thread, ClassLoading.loaderOf(thread, from), messages);
    }
    putPrivate(thread, from, key, failure);
    if (key > 0 && from.pool().tag(key) == ConstantPool.CLASS && !thread.isolate().owns(from))
      thread.guards.noteFailure(from.pool().className(key).replaceAll("^\\[+L|;$", ""));
  }

  private static GuestException repeat(GuestThread thread, VmClass from, Failure failure) {
    Handle cause =
        failure.causeClass() == null
            ? null
            : recreate(thread, from, failure.causeClass(), failure.causeMessage());
    Handle error = recreate(thread, from, failure.errorClass(), failure.message());
    if (ClassLoading.CLASS_NOT_FOUND.equals(failure.causeClass()) && failure.message() != null)
      Clues.of(thread.isolate())
          .note(
              thread,
              error.ref(),
              new Clue.MissingClass(failure.message(), ClassLoading.loaderOf(thread, from)));
    if (cause != null) error.put("cause", cause);
    return thread.raise(error);
  }

  private static Handle recreate(
      GuestThread thread, VmClass from, String className, @Nullable String message) {
    VmClass type = thread.engine().image().find(className);
    if (type == null) type = ClassLoading.resolve(thread, from, className);
    Initialization.ensure(thread, type);
    Handle throwable = thread.handle(Allocation.instance(thread, type));
    // Not every throwable has a constructor that takes only a message.
    Calls.exact(
        thread,
        thread.known().throwable.method("<init>", "(Ljava/lang/String;)V"),
        throwable,
        message);
    return throwable;
  }
}
