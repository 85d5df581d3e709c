package dev.belljar.vm.compiler.ir;

/** What a {@link Node} does. Each constant lists the node's inputs, then its other details. */
public enum Op {
  /** In no block. {@code number}: its bits. A reference is null or frozen. */
  CONSTANT(Effect.NONE),
  /** In no block. {@code subject}: a host object, as an argument for a host method. */
  HOST_CONSTANT(Effect.NONE),
  /** In no block. {@code subject}: the {@link Source} of a value that only exits need. */
  RECIPE(Effect.NONE),
  /** {@code number}: its index. */
  PARAMETER(Effect.NONE),
  /** {@code number}: a slot of the interpreted frame that a loop entry takes over. */
  INTERPRETED_SLOT(Effect.NONE),
  /** One input for each predecessor. */
  PHI(Effect.NONE),
  /** One or two operands. {@code number}: an opcode for {@code Arithmetic}. */
  COMPUTE(Effect.NONE),

  /**
   * object. The pointer to it, good until the next safepoint. Late in the pipeline, it takes the
   * place of the object in each load and store.
   */
  POINTER(Effect.NONE),
  /** object. {@code number}: the offset. */
  LOAD(Effect.NONE),
  /** array, index. Within a strip of a loop, a pointer may stand for the array. */
  LOAD_ELEMENT(Effect.NONE),
  /** {@code number}: the address of a class slot. */
  LOAD_ROOT(Effect.NONE),
  /** object, value. {@code number}: the offset. */
  STORE(Effect.LOCAL),
  /** array, index, value. */
  STORE_ELEMENT(Effect.LOCAL),

  /** arguments. {@code subject}: a {@link HostMethod} that only computes. */
  HOST_FUNCTION(Effect.NONE),
  /**
   * arguments. {@code subject}: a {@link HostMethod} that may read and write memory, but not
   * collect.
   */
  HOST_CALL(Effect.LOCAL),
  /** Takes the exception in flight. It starts a landing block. */
  CAUGHT(Effect.LOCAL),
  /**
   * left, right, and then as for {@link #EXIT}, which it does unless the {@code condition} holds.
   */
  GUARD(Effect.LOCAL),
  /**
   * As for {@link #EXIT}, but only kept in front of a loop for guards to copy. {@code number}: the
   * loop's usual count of iterations.
   */
  CHECKPOINT(Effect.LOCAL),

  /**
   * left, right, arguments. Unless the {@code condition} holds, throws what the {@code subject}
   * returns.
   */
  CHECK(Effect.MAY_THROW),
  /**
   * value, arguments. The value if it is not zero, and otherwise the result of the {@code subject}.
   */
  OR_ELSE(Effect.RARELY_CALLS),
  /** {@code subject}: the class. */
  NEW(Effect.RARELY_CALLS),
  /** length. {@code subject}: the array class. */
  NEW_ARRAY(Effect.RARELY_CALLS),
  /**
   * value, cache. {@code subject}: {@code Integer} or {@code Long}, whose {@code valueOf} this is.
   */
  BOX(Effect.RARELY_CALLS),
  /** A safepoint. */
  POLL(Effect.RARELY_CALLS),
  /** A safepoint and the stack check. */
  ENTER(Effect.RARELY_CALLS),

  /** arguments. {@code subject}: a {@link HostMethod} that takes the frame, and may do anything. */
  VM_CALL(Effect.CALLS),
  /** arguments. {@code subject}: a {@link Callee}. */
  CALL(Effect.CALLS),

  /** reference. Copies it to its slot in the frame. */
  SPILL(Effect.LOCAL),
  /** reference. Copies it back. */
  RELOAD(Effect.LOCAL),

  // One of these ends each block.
  GOTO(Effect.LOCAL),
  /** left, right. Goes to the first successor if the {@code condition} holds. */
  BRANCH(Effect.LOCAL),
  /**
   * key. {@code subject}: the keys in order. There is one successor for each, and then the default.
   */
  SWITCH(Effect.LOCAL),
  /** The result, if there is one. */
  RETURN(Effect.LOCAL),
  /** throwable. Leaves the compiled method. */
  THROW(Effect.LOCAL),
  /** The values of an {@link Exit}, which is the {@code subject}. */
  EXIT(Effect.LOCAL),
  UNREACHABLE(Effect.LOCAL);

  /** What must be kept safe around a node. */
  public enum Effect {
    /** It can be dropped if its value is unused. */
    NONE,
    LOCAL,
    /** If it enters the VM, it does not come back. */
    MAY_THROW,
    /** It enters the VM on a path of its own, which saves and restores references. */
    RARELY_CALLS,
    /** Objects may have moved afterwards. */
    CALLS
  }

  private final Effect effect;

  Op(Effect effect) {
    this.effect = effect;
  }

  public Effect effect() {
    return effect;
  }

  /** Whether the stack may be walked while such a node is under way. */
  public boolean isSafepoint() {
    return effect.compareTo(Effect.MAY_THROW) >= 0;
  }
}
