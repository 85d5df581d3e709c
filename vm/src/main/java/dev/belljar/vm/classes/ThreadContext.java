package dev.belljar.vm.classes;

import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What running code keeps at hand about its thread, as a native JVM would in registers. */
public abstract class ThreadContext extends Mutator {
  /** A call with more arguments must first ask for {@link #argumentsFor room}. */
  public static final int USUAL_ARGUMENTS = 16;

  private static final int MAX_ARGUMENTS = 256;

  public final ClassTable classes;
  public final HeldGuards guards;
  public final Variants variants;
  public final Overlays overlays;

  /**
   * Whether no other thread of the isolate can run before this one's next safepoint. Its atomic
   * operations then need no locked instructions.
   */
  public boolean runsAlone;

  /**
   * Arguments past {@link Code#MAX_DIRECT_ARGUMENTS}. The callee reads them before anything else.
   */
  public long[] extraArguments = new long[USUAL_ARGUMENTS];

  /**
   * Code compares its frame pointer with this on entry and in loops. That is the stack check and,
   * when another thread sets it to zero, the safepoint and the kill. It must be volatile, or the
   * host hoists the read out of the very loop that it should end.
   */
  public volatile long limit;

  /**
   * In a debugged isolate, a compiled frame deoptimises once this has changed since its start.
   * While it is negative, so does each new one.
   */
  public int debugEpoch;

  /** The status bits of a thin lock that this thread holds once. */
  public final int thinLock;

  public final TargetCache targets = new TargetCache();

  /** The start of the thread's stack, which grows upwards. */
  public final long stackBase;

  /** The end of the newest frame, set whenever guest code calls into the VM. */
  public long top;

  /** What is left of the thread's slice of fuel. It means nothing unless the engine is metered. */
  public long fuel;

  /** What is left of the stack as metered code counts it, which is the same in both tiers. */
  public int stackRoom;

  /** Null until {@link #stagingBuffer(int)} makes it. */
  public byte @Nullable [] stagingBuffer;

  private long[] deoptValues = {};

  protected ThreadContext(Memory memory, ClassTable classes, int lockId, long stackBase) {
    super(memory);
    this.stackBase = stackBase;
    this.top = stackBase;
    this.thinLock = lockId << Status.OWNER_SHIFT | Status.THIN;
    this.classes = classes;
    this.guards = classes.guards();
    this.variants = classes.variants();
    this.overlays = classes.overlays();
  }

  /** The {@link #extraArguments}, with room for so many. */
  public final long[] argumentsFor(int count) {
    if (count > extraArguments.length)
      extraArguments = Arrays.copyOf(extraArguments, MAX_ARGUMENTS);
    return extraArguments;
  }

  /**
   * Host memory in which a vectorised loop collects its stores, or a native its input. What it
   * holds is lost at the next safepoint.
   */
  public final byte[] stagingBuffer(int atLeast) {
    if (stagingBuffer == null || stagingBuffer.length < atLeast) stagingBuffer = new byte[atLeast];
    return stagingBuffer;
  }

  /** Compares and sets a word that only this isolate's threads use. */
  public final boolean compareAndSetInt(long pointer, int expected, int value) {
    if (!runsAlone) return Raw.UNSAFE.compareAndSetInt(null, pointer, expected, value);
    if (Raw.UNSAFE.getInt(null, pointer) != expected) return false;
    Raw.UNSAFE.putInt(null, pointer, value);
    return true;
  }

  /** See {@link #compareAndSetInt}. */
  public final boolean compareAndSetLong(long pointer, long expected, long value) {
    if (!runsAlone) return Raw.UNSAFE.compareAndSetLong(null, pointer, expected, value);
    if (Raw.UNSAFE.getLong(null, pointer) != expected) return false;
    Raw.UNSAFE.putLong(null, pointer, value);
    return true;
  }

  public final VmClass classOf(@Ref int object) {
    return classes.get(Raw.UNSAFE.getInt(null, pointer(object)));
  }

  /** Room for so many values on their way out of compiled code. What is there already stays. */
  public final long[] deoptValues(int count) {
    if (deoptValues.length < count) deoptValues = Arrays.copyOf(deoptValues, 2 * count);
    return deoptValues;
  }

  /** JVMS 6.5, aastore. */
  public final boolean canStore(@Ref int array, @Ref int value) {
    return value == 0 || classOf(value).isSubtypeOf(classOf(array).component());
  }

  /** Chooses a method's first code. It must not collect, because the arguments are in flight. */
  protected abstract Code prepare(VmMethod method);
}
