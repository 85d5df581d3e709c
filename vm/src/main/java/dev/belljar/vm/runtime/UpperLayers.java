package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * What the layers above the runtime do for it. Every call from the runtime upwards goes through one
 * of these.
 *
 * @param listeners those of every isolate
 * @param embedder makes an isolate's side of the embedder's calls
 */
public record UpperLayers(
    CodeProvider code,
    Shortcuts shortcuts,
    ClassLinker linker,
    Dormancy dormancy,
    AddedStatics addedStatics,
    List<IsolateListener> listeners,
    Function<Isolate, Embedder> embedder) {
  /** Chooses how a method runs. */
  public interface CodeProvider {
    /** The code for a method's first call. It runs no guest code and does not collect. */
    Code initialCode(VmMethod method);
  }

  /** Lets the interpreter skip the bytecode that compiled code skips, so that both count alike. */
  public interface Shortcuts {
    long DECLINED = Long.MIN_VALUE;

    /** The method's result for the arguments in its frame, or {@link #DECLINED}. */
    long tryRun(GuestThread thread, VmMethod method, long fp);
  }

  /** Links a class before it is initialised (JVMS 5.4). */
  public interface ClassLinker {
    /** Verifies the class and its supertypes and marks them so, or throws the guest's error. */
    void link(GuestThread thread, VmClass type);
  }

  /** Initialises the statics that a hot swap adds to a class that was initialised without them. */
  public interface AddedStatics {
    void initialize(GuestThread thread, Revisions.Proposal proposal);
  }

  /** The agent of one debugged isolate. That isolate owns all of its code. */
  public interface Debugger {
    /** Gives a new thread its {@link GuestThread#debugger}. */
    void follow(GuestThread thread);

    /** The method has just got its first code. This does not collect. */
    void prepared(VmMethod method);

    /** The pcs at which the debugger may want an event, and so compiled code must deoptimise. */
    BitSet stopsIn(VmMethod method);

    boolean watchesExceptions();

    /** Whether the program has yet to start, because no debugger has attached. */
    boolean holdsUpStart();

    /** Whether compiled code must allow for a hot swap that changes more than method bodies. */
    boolean expectsNewMembers();

    /** Makes that so, and returns once no thread will run on in code that was compiled without. */
    void expectNewMembers(GuestThread current);

    /** Has each compiled frame deoptimise before it goes on. The world must be stopped. */
    void deoptimizeFrames();
  }

  /** Knows the classes whose statics a snapshot keeps, though they count as not initialised. */
  public interface Dormancy {
    /** Whether the class's initialiser would only do again what it did before the snapshot. */
    boolean isStillValid(GuestThread thread, VmClass type);
  }
}
