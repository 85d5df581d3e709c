package dev.belljar.vm.interpreter;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.SharedLinks;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.profile.MethodProfile;
import dev.belljar.vm.profile.SiteProfile;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.Frames;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A method as the interpreter runs it: its quickened instructions and what they are linked to. */
public final class InterpretedCode extends Code {
  /** Why a method has this code. */
  enum Role {
    ORDINARY,

    /** It has replaced shared code whose links no longer held; see {@link Divergence}. */
    RELINKED,

    /** It only gathers a profile for a variant; see {@link Reprofiling}. */
    OPTIONAL
  }

  public final MethodProfile profile;

  /** The listener hears of each call while the profile's heat is above this. */
  public int heatThreshold = Integer.MAX_VALUE;

  /** The listener hears of a loop whenever these bits of its count are zero. */
  public int loopPeriodMask = -1;

  final MethodBody body;
  final @Nullable HotCodeListener listener;
  private final HotCodeListener.@Nullable Factory compiler;
  volatile Role role = Role.ORDINARY;
  volatile boolean isReplaced;

  /** Whether the frames of some isolate should go on under other code. */
  boolean hasSuccessor;

  final long marker;
  final int frameSize;
  final int localsSize;
  private final boolean hasHandlers;

  /** Whether this is one of the {@link TrivialMethods}. */
  final boolean isTrivial;

  /** The {@link Quick} form of each instruction. It is zero until the instruction first runs. */
  final int[] quick;

  /**
   * What field, class and constant instructions have resolved to, and after those the classes that
   * the handlers catch.
   */
  final @Nullable Object[] links;

  /**
   * For each link or site, what must hold in an isolate that uses it. Null if none can need a
   * guard. A guard is written before its link, and read after it.
   */
  final @Nullable Guard @Nullable [] guards;

  final @Nullable InvokeSite[] sites;

  /**
   * A second operand. For a {@code checkcast} it is an inline cache: the id of a class that has
   * passed. For a {@code getstatic} it is the slot of the holder's initialised mirror.
   */
  final int[] cached;

  /**
   * @param compiler null to interpret for ever
   */
  public InterpretedCode(VmMethod method, HotCodeListener.@Nullable Factory compiler) {
    super(method);
    if (method.isAbstract())
      throw new LinkageFailure("java/lang/AbstractMethodError", "'" + method + "'");
    // Only a forged method handle can call an unverified method, and the inner loop relies on
    // verification.
    if (!method.source().mayRun())
      throw new CorruptGuestError(method + " was called before it was verified");
    this.body = method.body();
    this.profile = new MethodProfile(body);
    this.marker = Frames.interpretedMarker(method);
    this.frameSize = Frames.interpretedSize(body);
    this.localsSize = body.maxLocals() * Frames.SLOT;
    this.hasHandlers = !body.handlers().isEmpty();
    this.isTrivial = TrivialMethods.includes(body);
    this.quick = new int[body.length()];
    this.links = new Object[body.length() + body.handlers().size()];
    Sharing sharing = method.source().sharing();
    boolean mayNeedGuards = sharing == Sharing.CACHED || sharing == Sharing.BOOTED;
    this.guards = mayNeedGuards && !method.isVariant() ? new Guard[links.length] : null;
    this.compiler = compiler;
    this.cached = new int[body.length()];
    this.sites = new InvokeSite[body.length()];
    this.listener = compiler == null ? null : compiler.listenTo(this);
  }

  /** Code for the same bytecode, with no links and no profile yet. */
  InterpretedCode freshFor(VmMethod owner, Role freshRole) {
    InterpretedCode fresh = new InterpretedCode(owner, compiler);
    fresh.role = freshRole;
    return fresh;
  }

  public boolean isOptional() {
    return role == Role.OPTIONAL;
  }

  /** Whether programs have differed in what this method's references mean. */
  public boolean isRelinked() {
    return role == Role.RELINKED;
  }

  /** Whether the method has started afresh with other code, so that only old frames run this. */
  public boolean isReplaced() {
    return isReplaced;
  }

  public @Nullable HotCodeListener listener() {
    return listener;
  }

  /** See {@link HotCodeListener#invalidate}. */
  public void invalidateCompiledCode(@Nullable Set<VmClass> changed) {
    if (listener != null) listener.invalidate(changed);
  }

  /** See {@link MethodProfile#endStartUp}. */
  public void endStartUp() {
    if (!profile.endStartUp()) return;
    // A class that passes a cast's inline cache is not counted, so it must miss once more.
    forgetCasts();
  }

  /** Empties the inline caches of casts. */
  public void forgetCasts() {
    for (int pc = 0; pc < cached.length; pc++)
      if (body.opcode(pc) == Opcodes.CHECKCAST) cached[pc] = 0;
  }

  /** Profiles the operand of an instruction. Returns the row of its class, if that has one. */
  SiteProfile.@Nullable Row noteClass(GuestThread thread, int pc, @Ref int object) {
    SiteProfile site = profile.site(pc);
    if (object == 0) {
      site.noteNull();
      return null;
    }
    VmClass type = thread.classOf(object);
    SiteProfile.Row row = site.rowOf(type);
    if (row == null) row = site.addRow(type, SharedLinks.mayRemember(thread, method, type));
    if (row != null) row.increment();
    return row;
  }

  /**
   * The class that a handler catches. Null until an exception has been matched against the handler.
   */
  public @Nullable VmClass caughtType(Handler handler) {
    return type(placeOf(handler));
  }

  /** Where a handler's link is, beside the pcs of the instructions. */
  public int placeOf(Handler handler) {
    return body.length() + body.handlers().indexOf(handler);
  }

  /** The guard of a link that the caller has seen, or null if it needs none. */
  public @Nullable Guard guardAt(int place) {
    if (guards == null) return null;
    Raw.UNSAFE.loadFence();
    return guards[place];
  }

  /** Whether the instruction or handler is linked, in a way that holds in this isolate. */
  boolean isLinkedFor(GuestThread thread, int place) {
    return isLinked(place) && thread.guards.has(guardAt(place));
  }

  boolean isLinked(int place) {
    return links[place] != null || (place < sites.length && sites[place] != null);
  }

  /** The field of a linked field access, or null. */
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

  /** The site of a linked call, or null. */
  public @Nullable InvokeSite site(int pc) {
    return sites[pc];
  }

  @Override
  public long enter(ThreadContext context, long fp) {
    GuestThread thread = (GuestThread) context;
    profile.invocations++;
    if (fp + frameSize > thread.limit | profile.heat() > heatThreshold)
      return enterSlowly(thread, fp);
    return hasHandlers || thread.debugger != null
        ? run(thread, fp, 0, fp + localsSize)
        : Interpreter.execute(thread, this, fp, 0, fp + localsSize);
  }

  private long enterSlowly(GuestThread thread, long fp) {
    if (thread.outgrowsHostStack(fp + frameSize))
      return thread.onLargerHostStack(() -> enter(thread, fp));
    return attendAtEntry(thread, fp)
        ? method.code.enter(thread, fp)
        : run(thread, fp, 0, fp + localsSize);
  }

  /**
   * The slow path of a call: the stack check, a safepoint, a hot method. Returns whether there is
   * better code now.
   */
  private boolean attendAtEntry(GuestThread thread, long fp) {
    checkStack(thread, fp);
    try (var _ = enterVm(thread, fp, 0)) {
      thread.poll();
      if (listener == null || profile.heat() <= heatThreshold) return false;
      if (method.ownCode() == this) listener.methodIsHot(thread);
      return method.ownCode() != this;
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
        pc = findHandler(thread, fp, null);
        if (pc < 0) throw thrown;
        sp = pushException(thread, fp);
      }
    }
  }

  /** Makes the pending exception the only operand, for a handler. Returns the new top. */
  public long pushException(GuestThread thread, long fp) {
    Raw.putInt(fp + localsSize, thread.takeException());
    return fp + localsSize + Frames.SLOT;
  }

  /**
   * The pc of the handler for the pending exception, or -1 (JVMS 2.10). Whatever threw has first
   * written its pc into the frame's marker.
   *
   * @param canRun asked about each handler that matches. If it says no, the search goes on
   */
  public int findHandler(GuestThread thread, long fp, @Nullable Predicate<Handler> canRun) {
    long written = Raw.getLong(fp + frameSize - Frames.MARKER_SIZE);
    if (Frames.progress(written) == Progress.HANDED_OVER) return -1;
    int pc = Frames.pc(written);
    if (thread.debugger != null) {
      try (var _ = enterVm(thread, fp, pc + Frames.UNWINDING)) {
        thread.debugger.unwinding(fp);
      }
      // A frame that the debugger has ended returns before it runs any instruction.
      if (thread.debugger.isReturning()) return pc;
    }
    for (Handler handler : body.handlers()) {
      if (!handler.covers(pc)) continue;
      try (var _ = enterVm(thread, fp, pc + Frames.UNWINDING)) {
        thread.poll(); // A handler that covers itself is a loop, which must be killable.
        if (catches(thread, handler) && (canRun == null || canRun.test(handler)))
          return handler.target();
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
      VmClass caught = Linking.caughtType(thread, this, handler);
      var _ = thread.raise(throwable);
      return throwable.isInstanceOf(caught);
    } catch (GuestException replacement) {
      return false;
    }
  }

  /**
   * Writes the frame's marker, and lets the VM work on top of the frame.
   *
   * @param detail a pc, plus a constant of {@link Frames} for its progress
   */
  public Region enterVm(GuestThread thread, long fp, int detail) {
    mark(fp, detail);
    return thread.enterVm(fp + frameSize);
  }

  public void mark(long fp, int detail) {
    Raw.putLong(fp + frameSize - Frames.MARKER_SIZE, marker + detail);
  }
}
