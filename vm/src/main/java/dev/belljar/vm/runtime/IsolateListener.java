package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.Ending;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Is told what an isolate does: for logs, explanations and reports. All events lie on paths that
 * are slow anyway. Unless it says otherwise, a method must not run guest code, allocate in the
 * guest's heap or throw.
 */
public interface IsolateListener {
  /** Why the VM asks for a class, where the stack does not show it. */
  enum Need {
    VERIFICATION,
    SUPERTYPE
  }

  /** Comes before the isolate has any thread. */
  default void created(Isolate isolate) {}

  /**
   * Whether the listener will ask for samples, for which compiled code then has to poll more often.
   */
  default boolean takesSamples() {
    return false;
  }

  /** The thread answers {@link GuestThread#requestSample}. Its stack can be walked. */
  default void sampled(GuestThread thread) {}

  /**
   * An object did not fit into the thread's buffer, or the part of it that a listener has left with
   * {@link GuestThread#limitBuffer}. Only its class id is set so far.
   */
  default void allocated(GuestThread thread, @Ref int object, long size) {}

  /**
   * An {@code OutOfMemoryError} is about to unwind the frames that fill the heap. This may end the
   * isolate.
   *
   * @param area the error's message
   */
  default void exhausted(GuestThread thread, String area) {}

  /**
   * Until the region is closed, the thread loads a class on behalf of another. Names are internal.
   */
  default Region needs(GuestThread thread, String name, Need need, String by) {
    return Region.NONE;
  }

  /**
   * A class was defined, or one of the image's was first used. The source is where it came from.
   */
  default void loaded(GuestThread thread, VmClass type, @Nullable String source) {}

  /** A class that is not the image's has passed the verifier. This may run guest code. */
  default void linked(GuestThread thread, VmClass type) {}

  /** A class of the image is about to be initialised. This may repeat, and may run guest code. */
  default void firstUse(GuestThread thread, VmClass type) {}

  /** The class's own initialiser is about to run, if it has one. This may run guest code. */
  default void initializing(GuestThread thread, VmClass type, boolean hasInitializer) {}

  /**
   * An initialiser has thrown. This may run guest code.
   *
   * @param summary the cause of the errors that later uses of the class get
   */
  default void initializationFailed(
      GuestThread thread, VmClass type, Handle failure, Handle summary) {}

  /** Comes during a collection, before the ids of the dead loaders are used again. */
  default void unloaded(Isolate isolate, Set<VmClass> types, BitSet loaderIds) {}

  /**
   * Comes on any thread.
   *
   * @param loopBci where a loop's own entry starts, or negative for the whole method
   * @param codeSize bytes of host bytecode, or zero if the result was too large to use
   */
  default void compiled(VmMethod method, int loopBci, int version, int codeSize) {}

  /**
   * Until the region is closed, the thread's handler deals with an error that ends the thread. This
   * may run the JDK's code.
   */
  default Region uncaught(GuestThread thread, Handle error) {
    return Region.NONE;
  }

  /** The current thread is writing to standard output or error. The bytes are only lent. */
  default void printed(long pointer, int length) {}

  /** The host sends a signal, named as in {@code TERM}. */
  default void signalled(String name) {}

  /**
   * The isolate is about to end, and its threads still have their stacks.
   *
   * @param current the running guest thread that ends it, if one does
   */
  default void ending(Isolate isolate, Ending how, @Nullable GuestThread current) {}

  /** The thread has found that its isolate was killed, and still has its stack. */
  default void unwinding(GuestThread thread) {}

  /** Every thread has left. The listener releases what it holds for the isolate. */
  default void closed() {}
}
