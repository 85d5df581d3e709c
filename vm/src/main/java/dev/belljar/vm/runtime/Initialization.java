package dev.belljar.vm.runtime;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.guest.DormantClasses;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.Global;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Initialises classes by the procedure of JVMS 5.5. An initialised class has its mirror in {@link
 * Layout#initializedSlot}, and an erroneous one has the error in its mirror, so only those under
 * way are recorded here.
 */
public final class Initialization {
  private static final int FREE_SUPERTYPES = 24;

  private final Map<VmClass, GuestThread> underWay = new ConcurrentHashMap<>();

  /** Whether the isolate comes from a snapshot, and so has {@link DormantClasses}. */
  private final boolean restored;

  Initialization(boolean restored) {
    this.restored = restored;
  }

  public static boolean isDone(Mutator thread, VmClass type) {
    return thread.memory.getIntVolatile(Layout.initializedSlot(type.id())) != 0;
  }

  /**
   * Returns the mirror, once the class is initialised or this thread is the one initialising it.
   */
  public static @Ref int ensure(GuestThread thread, VmClass type) {
    int mirror = thread.memory.getIntVolatile(Layout.initializedSlot(type.id()));
    if (mirror != 0) return mirror;
    if (type.isRevision()) {
      // Its statics are ready no sooner than the others of its class.
      ensure(thread, type.subject());
      if (!isDone(thread, type.subject())) return Mirrors.of(thread, type);
    }
    Initialization state = thread.isolate().initialization();
    if (state.underWay.get(type) != thread) {
      try (var _ = thread.scope()) {
        state.initialize(thread, type);
      }
    }
    return Mirrors.of(thread, type);
  }

  public static boolean isUnderWay(GuestThread thread, VmClass type) {
    return thread.isolate().initialization().underWay.containsKey(type);
  }

  private void initialize(GuestThread thread, VmClass type) {
    if (!type.isVerified()) thread.engine().linker().link(thread, type);
    if (type.isOfImage())
      for (IsolateListener each : thread.isolate().listeners()) each.firstUse(thread, type);
    Handle mirror = thread.handle(Mirrors.of(thread, type));
    claim(thread, type);
    try {
      if (isDone(thread, type)) return;
      Handle earlier = mirror.getObject("initializationError");
      if (!earlier.isNull()) {
        // The mirror stands in for an error that could not be recorded.
        if (earlier.ref() == mirror.ref()) earlier.set(0);
        throw Exceptions.withCause(
            thread, Exceptions.NO_CLASS_DEF_FOUND, "Could not initialize class " + type, earlier);
      }
      if (!restored || !thread.engine().layers().dormancy().isStillValid(thread, type))
        runInitializers(thread, type, mirror);
      // The slot needs no barrier: its neighbour on the same card has the same mirror already.
      thread.memory.putIntVolatile(Layout.initializedSlot(type.id()), mirror.ref());
    } finally {
      underWay.remove(type);
      synchronized (this) {
        notifyAll();
      }
      if (thread.isScheduled())
        for (GuestThread other : thread.isolate().threads().all())
          if (other.awaitedClass == type) other.wake();
    }
  }

  /** Step 2: waits for any other thread that is initialising the class. */
  private void claim(GuestThread thread, VmClass type) {
    while (underWay.putIfAbsent(type, thread) != null) {
      thread.awaitedClass = type;
      if (thread.isScheduled()) thread.sleep(0);
      else awaitRelease(thread, type);
      thread.awaitedClass = null;
    }
  }

  private void awaitRelease(GuestThread thread, VmClass type) {
    try (var _ = thread.blocking()) {
      synchronized (this) {
        while (underWay.containsKey(type)) wait();
      }
    } catch (InterruptedException e) {
      thread.noteInterrupt();
      thread.poll();
    }
  }

  /** The thread that is initialising the class, or zero. */
  public int initializerId(VmClass type) {
    GuestThread thread = underWay.get(type);
    return thread == null ? 0 : thread.id();
  }

  private static void runInitializers(GuestThread thread, VmClass type, Handle mirror) {
    boolean inOwnCode = false;
    try {
      if (type.isRevision()) {
        // Once the revision is in force, the subject's own initialiser sets its statics.
        Revisions.Proposal proposal =
            Objects.requireNonNull(type.subject().revisions()).proposalOf(type);
        if (proposal != null) thread.engine().layers().addedStatics().initialize(thread, proposal);
        return;
      }
      if (type.hasFile()) setConstantValues(thread, type.fields(), type.current().pool());
      if (!type.isInterface() && type.superclass() != null) {
        try (var _ = climb(thread, type)) {
          ensure(thread, type.superclass());
          initializeInterfaces(thread, type);
        }
      }
      inOwnCode = true;
      VmMethod initializer = type.declaredMethod("<clinit>", "()V");
      for (IsolateListener each : thread.isolate().listeners())
        each.initializing(thread, type, initializer != null);
      if (initializer != null && initializer.isStatic()) Calls.exact(thread, initializer);
    } catch (GuestException e) {
      Handle failure = thread.handle(thread.takeException());
      recordFailure(thread, type, mirror, failure);
      if (!inOwnCode || failure.isInstanceOf(thread.jdkClass("java/lang/Error")))
        throw thread.raise(failure);
      throw thread.raise(
          Calls.construct(
              thread,
              "java/lang/ExceptionInInitializerError",
              "(Ljava/lang/Throwable;)V",
              failure));
    }
  }

  /**
   * A chain of supertypes is as long as the guest likes, so recursion along a long one must use the
   * guest's stack. A short one must not: an overflow would leave a class without any initialiser
   * erroneous.
   */
  private static Region climb(GuestThread thread, VmClass type) {
    int supertypes = type.allInterfaces().length;
    for (VmClass each = type;
        each != null && supertypes <= FREE_SUPERTYPES;
        each = each.superclass()) supertypes++;
    return supertypes > FREE_SUPERTYPES ? Calls.nested(thread) : () -> {};
  }

  /** Step 6. */
  public static void setConstantValues(GuestThread thread, VmField[] fields, ConstantPool pool) {
    for (VmField field : fields) {
      FieldInfo info = field.info();
      int index = info == null || !field.isStatic() ? 0 : info.constantValueIndex();
      if (index == 0) continue;
      Handle mirror = thread.handle(Mirrors.of(thread, field.source()));
      if (field.kind() == Kind.REFERENCE)
        mirror.put(field, Strings.intern(thread, pool.string(index)));
      else mirror.put(field, field.kind().isWide() ? pool.longBits(index) : pool.intBits(index));
    }
  }

  /** Step 7: those that declare a default method, each after its own superinterfaces. */
  private static void initializeInterfaces(GuestThread thread, VmClass type) {
    Set<VmClass> seen = new HashSet<>();
    for (VmClass each : type.interfaces()) initializeInterface(thread, each, seen);
  }

  private static void initializeInterface(GuestThread thread, VmClass type, Set<VmClass> seen) {
    if (!seen.add(type)) return;
    try (var _ = climb(thread, type)) {
      for (VmClass each : type.interfaces()) initializeInterface(thread, each, seen);
    }
    if (type.declaresInstanceCode()) ensure(thread, type);
  }

  /**
   * Keeps a summary as the cause of later errors, as HotSpot does: the failure itself could pin
   * anything.
   */
  private static void recordFailure(
      GuestThread thread, VmClass type, Handle mirror, Handle failure) {
    mirror.put("initializationError", mirror);
    try {
      String message = failure.getString("detailMessage");
      String threadName =
          thread.threadObject == 0 ? "main" : thread.handle(thread.threadObject).getString("name");
      Handle summary =
          Exceptions.create(
              thread,
              "java/lang/ExceptionInInitializerError",
              "Exception "
                  + failure.type()
                  + (message == null ? "" : ": " + message)
                  + " [in thread \""
                  + threadName
                  + "\"]");
      summary.put(
          "stackTrace", failure.callObject("getStackTrace", "()[Ljava/lang/StackTraceElement;"));
      summary.put("backtrace", 0);
      mirror.put("initializationError", summary);
      for (IsolateListener each : thread.isolate().listeners())
        each.initializationFailed(thread, type, failure, summary);
    } catch (GuestException outOfMemoryOrStack) {
      thread.takeException();
      if (mirror.getInt("initializationError") == mirror.ref())
        recordBareFailure(thread, mirror, failure);
    }
  }

  /** With no room to run code for a summary, HotSpot still tells which kind of room ran out. */
  private static void recordBareFailure(GuestThread thread, Handle mirror, Handle failure) {
    if (failure.type() == thread.jdkClass(Exceptions.OUT_OF_MEMORY)) {
      mirror.put(
          "initializationError", thread.isolate().registry().global(Global.OUT_OF_MEMORY_ERROR));
    } else if (failure.type() == thread.jdkClass(Exceptions.STACK_OVERFLOW)) {
      mirror.put(
          "initializationError", thread.isolate().registry().global(Global.STACK_OVERFLOW_ERROR));
    }
  }
}
