package dev.belljar.vm.interpreter;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Frames;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method as the interpreter runs it, with its profile. Counters are racy, which only blurs them.
 */
public final class InterpretedCode extends Code {
  private static final int MANY_CLASSES = -1;

  final MethodBody body;
  final @Nullable Optimizer optimizer;
  final long marker;
  final int frameSize;
  final int localsSize;
  private final boolean hasHandlers;

  /**
   * See {@link Quick}. Zero until the instruction has run, which is also the record of what has.
   */
  final int[] quick;

  /** What field, class and constant instructions have resolved to. */
  final @Nullable Object[] links;

  final @Nullable InvokeSite[] sites;

  /** For each loop header, the jumps back to it. */
  final int[] loopCounts;

  /**
   * For each type check: zero, the id of the one class that it has seen, or {@link #MANY_CLASSES}.
   * For a read of a static: the slot of its initialised mirror.
   */
  final int[] details;

  private final @Nullable VmClass[] caughtTypes;

  private long @Nullable [] loopCountOffsets;

  /** The type checks that have met null, by the low bits of their pcs. */
  private long metNull;

  int invocations;
  int backEdges;

  public int methodThreshold = Integer.MAX_VALUE;
  public int loopThreshold = Integer.MAX_VALUE;

  /** For the optimizer's own record of this method. */
  public @Nullable Object history;

  /**
   * @param optimizer null to interpret for ever
   */
  public InterpretedCode(VmMethod method, @Nullable Optimizer optimizer) {
    super(method);
    if (method.isAbstract())
      throw new LinkageFailure("java/lang/AbstractMethodError", "'" + method + "'");
    // Only a forged method handle gets past verification, and the frames below rely on it.
    if (!method.source().mayRun())
      throw new CorruptGuestError(method + " was called before it was verified");
    this.body = method.body();
    this.optimizer = optimizer;
    this.marker = Frames.interpretedMarker(method);
    this.frameSize = Frames.interpretedSize(body);
    this.localsSize = body.maxLocals() * Frames.SLOT;
    this.hasHandlers = !body.handlers().isEmpty();
    this.quick = new int[body.length()];
    this.links = new Object[body.length()];
    this.details = new int[body.length()];
    this.caughtTypes = new VmClass[body.handlers().size()];
    this.sites = new InvokeSite[body.length()];
    this.loopCounts = new int[body.length()];
    if (optimizer != null) optimizer.watch(this);
  }

  public VmMethod method() {
    return method;
  }

  /** See {@link Optimizer#discard}. */
  public void discardCompiledCode(@Nullable Set<VmClass> changed) {
    if (optimizer != null) optimizer.discard(this, changed);
  }

  public int invocations() {
    return invocations;
  }

  public int backEdges() {
    return backEdges;
  }

  /** Calls, plus a share of loop iterations. */
  public int heat() {
    return invocations + (backEdges >> 3);
  }

  /**
   * Sets the count that decides when the loop is reported hot, without changing {@link
   * #iterations}.
   */
  public void setLoopCount(int pc, int count) {
    long[] offsets = loopCountOffsets;
    if (offsets == null) loopCountOffsets = offsets = new long[loopCounts.length];
    offsets[pc] += (long) loopCounts[pc] - count;
    loopCounts[pc] = count;
  }

  /** The jumps back to a loop header. */
  public long iterations(int pc) {
    long[] offsets = loopCountOffsets;
    return loopCounts[pc] + (offsets == null ? 0 : offsets[pc]);
  }

  public int instructionsRun() {
    int count = 0;
    for (int each : quick) if (each != Quick.UNLINKED) count++;
    return count;
  }

  /**
   * The class of every object that a type check has tested, or of every array that an {@code
   * aastore} has stored to.
   */
  public @Nullable VmClass onlyClassSeen(int pc, ClassTable classes) {
    return details[pc] > 0 ? classes.get(details[pc]) : null;
  }

  public boolean mayHaveMetNull(int pc) {
    return (metNull >>> pc & 1) != 0;
  }

  void noteClass(GuestThread thread, int pc, @Ref int object) {
    if (object == 0) metNull |= 1L << pc;
    int seen = details[pc];
    if (object == 0 || seen == MANY_CLASSES || seen == thread.memory.classId(object)) return;
    VmClass type = thread.classOf(object);
    details[pc] =
        seen == 0 && thread.engine().mayRemember(method.holder(), type) ? type.id() : MANY_CLASSES;
  }

  /** Null until an exception has been matched against the handler. */
  public @Nullable VmClass caughtType(Handler handler) {
    return caughtTypes[body.handlers().indexOf(handler)];
  }

  public boolean hasRun(int pc) {
    return quick[pc] != 0;
  }

  /**
   * Whether the instruction has been resolved, in a way that holds for all who share the method.
   */
  public boolean isLinked(int pc) {
    return links[pc] != null || sites[pc] != null;
  }

  /** Null unless the instruction is a linked field access. */
  public @Nullable VmField field(int pc) {
    return (VmField) links[pc];
  }

  /**
   * The class that a linked instruction makes, tests for or loads, or that holds the constant it
   * loads.
   */
  public @Nullable VmClass type(int pc) {
    return (VmClass) links[pc];
  }

  /** Null unless the instruction is a linked call. */
  public @Nullable InvokeSite site(int pc) {
    return sites[pc];
  }

  @Override
  public long enter(ThreadContext context, long fp) {
    GuestThread thread = (GuestThread) context;
    if (fp + frameSize > thread.limit | ++invocations + (backEdges >> 3) > methodThreshold) {
      if (thread.outgrowsHostStack(fp + frameSize)) return enterOnLargerHostStack(thread, fp);
      if (attendAtEntry(thread, fp)) return method.code.enter(thread, fp);
    }
    return hasHandlers
        ? run(thread, fp, 0, fp + localsSize)
        : Interpreter.execute(thread, this, fp, 0, fp + localsSize);
  }

  private long enterOnLargerHostStack(GuestThread thread, long fp) {
    return thread.onLargerHostStack(() -> enter(thread, fp));
  }

  /** Returns whether the method has better code now. */
  private boolean attendAtEntry(GuestThread thread, long fp) {
    checkStack(thread, fp);
    try (var _ = enterVm(thread, fp, 0)) {
      thread.poll();
      if (optimizer == null || heat() <= methodThreshold) return false;
      if (method.code == this) optimizer.methodIsHot(thread, this);
      return method.code != this;
    }
  }

  /** Throws, as if from the caller, unless a frame for this method fits at {@code fp}. */
  private void checkStack(GuestThread thread, long fp) {
    try (var _ = thread.enterVm(fp)) {
      thread.checkStack(fp + frameSize);
    }
  }

  /** Runs on from any instruction of a frame that is filled in, up to {@code sp}. */
  public long run(GuestThread thread, long fp, int pc, long sp) {
    while (true) {
      try {
        return Interpreter.execute(thread, this, fp, pc, sp);
      } catch (GuestException thrown) {
        pc = findHandler(thread, fp);
        if (pc < 0) throw thrown;
        Raw.putInt(fp + localsSize, thread.takeException());
        sp = fp + localsSize + Frames.SLOT;
      }
    }
  }

  /**
   * Runs on from the exception that is pending, and that the frame's marker says was thrown in it.
   */
  public long unwind(GuestThread thread, long fp) {
    int pc = findHandler(thread, fp);
    if (pc < 0) throw thread.raise(thread.pendingException());
    Raw.putInt(fp + localsSize, thread.takeException());
    return run(thread, fp, pc, fp + localsSize + Frames.SLOT);
  }

  // JVMS 2.10. Anything that throws has first written its pc into the frame's marker.
  private int findHandler(GuestThread thread, long fp) {
    long written = Raw.getLong(fp + frameSize - Frames.MARKER_SIZE);
    if (Frames.progress(written) == Progress.HANDED_OVER) return -1;
    int pc = Frames.pc(written);
    for (Handler handler : body.handlers()) {
      if (!handler.covers(pc)) continue;
      try (var _ = enterVm(thread, fp, pc + Frames.UNWINDING)) {
        thread.poll(); // A handler that covers itself is a loop.
        if (catches(thread, handler)) return handler.target();
      }
    }
    return -1;
  }

  /**
   * A catch type that fails to resolve replaces the exception, and the search goes on with that.
   */
  private boolean catches(GuestThread thread, Handler handler) {
    if (handler.catchTypeIndex() == 0) return true;
    Handle throwable = thread.handle(thread.pendingException());
    try {
      VmClass caught = Resolver.resolveClass(thread, method.source(), handler.catchTypeIndex());
      if (thread.engine().mayLink(method.holder(), caught)
          && Resolver.holdsForAll(method.source(), handler.catchTypeIndex()))
        caughtTypes[body.handlers().indexOf(handler)] = caught;
      var _ = thread.raise(throwable);
      return throwable.isInstanceOf(caught);
    } catch (GuestException replacement) {
      return false;
    }
  }

  /**
   * @param detail a pc, plus a constant of {@link Frames} for its progress
   */
  public GuestThread.Region enterVm(GuestThread thread, long fp, int detail) {
    mark(fp, detail);
    return thread.enterVm(fp + frameSize);
  }

  public void mark(long fp, int detail) {
    Raw.putLong(fp + frameSize - Frames.MARKER_SIZE, marker + detail);
  }
}
