package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Is told what an isolate does, for a report. An isolate without one pays a null check on paths
 * that are slow anyway. No method may run guest code, allocate in the guest's heap or throw.
 */
public interface Observer {
  /** Why the VM asks for a class, where the stack does not show it. */
  enum Need {
    VERIFICATION,
    SUPERTYPE
  }

  /** Before the isolate has any thread. */
  void created(Isolate isolate);

  /** The thread's answer to {@link GuestThread#requestSample}. Its stack can be walked. */
  void sampled(GuestThread thread);

  /**
   * An object did not fit into the thread's buffer, or the part of it that the observer has left
   * with {@link GuestThread#limitBuffer}. Only its class id is set so far.
   */
  void allocated(GuestThread thread, @Ref int object, long size);

  /**
   * Until the region is closed, the thread loads a class on behalf of another. Names are internal.
   */
  GuestThread.Region needs(GuestThread thread, String name, Need need, String by);

  /**
   * A class was defined, or one of the image's was first used. The source is where it came from.
   */
  void loaded(GuestThread thread, VmClass type, @Nullable String source);

  /** During a collection, before the ids of the dead loaders are used again. */
  void unloaded(Set<VmClass> types, BitSet loaderIds);

  /**
   * On any thread.
   *
   * @param loopBci where a loop's own entry starts, or negative for the whole method
   * @param codeSize bytes of host bytecode, or zero if the result was too large to use
   */
  void compiled(VmMethod method, int loopBci, int version, int codeSize);

  /** Until the region is closed, the thread's handler deals with an error that ends the thread. */
  GuestThread.Region uncaught(GuestThread thread, Thrown error);

  /** The current thread is writing to standard output or error. The bytes are only lent. */
  void printed(ByteBuffer bytes);

  /** The host sends a signal, named as in {@code TERM}. */
  void signalled(String name);

  /**
   * The isolate is about to end, and its threads still have their stacks.
   *
   * @param current the running guest thread that ends it, if one does
   */
  void ending(Ending how, @Nullable GuestThread current);
}
