package dev.belljar.vm.compiler.ir;

/** What a {@link Node} does. Each comment lists the node's inputs in brackets. */
public enum Op {
  /**
   * A constant whose bits are the {@code number}. A reference is null or frozen. It is in no block.
   */
  CONSTANT(Effect.NONE),
  /** A host object, the {@code subject}, as an argument for a host method. It is in no block. */
  HOST_CONSTANT(Effect.NONE),
  /**
   * A value that only deoptimisation needs. The {@code subject} is its {@link DeoptValue}. It is in
   * no block.
   */
  DEOPT_VALUE(Effect.NONE),
  /** The argument whose index is the {@code number}. */
  PARAMETER(Effect.NONE),
  /** The slot, by {@code number}, of the interpreted frame that OSR code takes over. */
  OSR_VALUE(Effect.NONE),
  /** [one value for each predecessor] The value that came by the edge that was taken. */
  PHI(Effect.NONE),
  /** [one or two operands] Arithmetic. The {@code number} is the JVM's opcode. */
  COMPUTE(Effect.NONE),

  /**
   * [object] The raw pointer to the object, valid until the next safepoint. Address lowering puts
   * it in the place of the object in each load and store.
   */
  POINTER(Effect.NONE),
  /** [object] As {@link #POINTER}, but masked into the block, whatever the reference is. */
  MASKED_POINTER(Effect.NONE),

  /** [object] Loads the field whose offset is the {@code number}. */
  LOAD(Effect.NONE),
  /**
   * [array, index] Loads an element. A pointer may stand for the array, and then the address is not
   * masked. The index may then be a {@code long}, and the {@code number} is added to it.
   */
  LOAD_ELEMENT(Effect.NONE),
  /** Loads a mirror from the class slot whose address is the {@code number}. */
  LOAD_ROOT(Effect.NONE),
  /**
   * [receiver] Whether a class that overrides the {@code subject}, a method, was loaded before the
   * receiver existed.
   */
  IS_OVERRIDDEN(Effect.NONE),

  /** [object, value] Stores to the field whose offset is the {@code number}. */
  STORE(Effect.LOCAL),
  /** [array, index, value] Stores an element. */
  STORE_ELEMENT(Effect.LOCAL),

  /**
   * [index, value] Stores an element in the thread's staging buffer, for a vectorised loop. The
   * index counts from the byte whose offset is the {@code number}.
   */
  STAGE_ELEMENT(Effect.LOCAL),

  /** [object, offset] A plain load of the guest's {@code Unsafe}. */
  UNSAFE_LOAD(Effect.NONE),

  /** [object, offset, value] A plain store of a primitive by the guest's {@code Unsafe}. */
  UNSAFE_STORE(Effect.LOCAL),

  /** [arguments] Calls the {@code subject}, a {@link HostMethod} without side effects. */
  HOST_FUNCTION(Effect.NONE),
  /**
   * [arguments] Calls the {@code subject}, a {@link HostMethod} that may write memory but not
   * collect.
   */
  HOST_CALL(Effect.LOCAL),
  /** [fuel, stack room] Spends both, which are constants. Negative room is given back. */
  SPEND(Effect.LOCAL),

  /**
   * [reserve] Whether there is enough fuel and stack room to go on, once so much fuel is set aside.
   * It may say no too early.
   */
  CHECKPOINT(Effect.LOCAL),
  /** What is left of the counted stack. */
  STACK_ROOM(Effect.NONE),
  /** [stack room] Restores it, in a handler. */
  SET_STACK_ROOM(Effect.LOCAL),

  /** Takes the exception in flight. It starts a landing pad. */
  CAUGHT(Effect.LOCAL),
  /** [left, right, frame state] Deoptimises unless the {@code condition} holds. */
  GUARD(Effect.LOCAL),
  /**
   * [frame state] The state on entry to a loop, for the guards that are hoisted out of the loop to
   * copy. The {@code number} is the loop's usual count of iterations.
   */
  LOOP_STATE(Effect.LOCAL),

  /**
   * [left, right, arguments] Unless the {@code condition} holds, throws what the {@code subject}
   * returns.
   */
  CHECK(Effect.MAY_THROW),
  /**
   * [value, arguments] Gives the value unless it is zero, and otherwise calls the {@code subject}
   * for one.
   */
  OR_ELSE(Effect.RARELY_CALLS),
  /** Allocates an instance of the {@code subject}. */
  NEW(Effect.RARELY_CALLS),
  /** [length] Allocates an array of the class that is the {@code subject}. */
  NEW_ARRAY(Effect.RARELY_CALLS),
  /**
   * [value, cache] Does {@code valueOf} of the {@code subject}, which is {@code Integer} or {@code
   * Long}.
   */
  BOX(Effect.RARELY_CALLS),
  /** Polls for a safepoint. */
  POLL(Effect.RARELY_CALLS),
  /** Checks the stack and polls, on entry to the method. */
  ENTER(Effect.RARELY_CALLS),

  /**
   * [arguments] Calls the {@code subject}, a {@link HostMethod} that takes the frame and may do
   * anything.
   */
  VM_CALL(Effect.CALLS),
  /** [arguments] Calls a guest method. The {@code subject} is a {@link Callee}. */
  CALL(Effect.CALLS),

  /** [reference] Copies the reference to its slot in the frame, where the collector finds it. */
  SPILL(Effect.LOCAL),
  /** [reference] Copies the reference back from the frame. */
  RELOAD(Effect.LOCAL),

  // One of the following ends each block.
  GOTO(Effect.LOCAL),
  /**
   * [left, right] Goes to the first successor if the {@code condition} holds, else to the second.
   */
  BRANCH(Effect.LOCAL),
  /**
   * [key] The {@code subject} has the keys in order. There is a successor for each, then the
   * default.
   */
  SWITCH(Effect.LOCAL),
  /** [the result, if there is one] Returns. */
  RETURN(Effect.LOCAL),
  /** [throwable] Throws out of the compiled method. */
  THROW(Effect.LOCAL),
  /** [frame state] Deoptimises. The {@code subject} is the {@link DeoptPoint}. */
  DEOPTIMIZE(Effect.LOCAL),
  UNREACHABLE(Effect.LOCAL);

  /** What must be kept safe around a node. */
  public enum Effect {
    /** The node can be dropped if its value is unused. */
    NONE,
    LOCAL,
    /** The node enters the VM only to throw. */
    MAY_THROW,
    /** The node enters the VM on a slow path, which saves and restores references by itself. */
    RARELY_CALLS,
    /** Objects may have moved once the node is done. */
    CALLS
  }

  private final Effect effect;

  Op(Effect effect) {
    this.effect = effect;
  }

  public Effect effect() {
    return effect;
  }

  public boolean endsBlock() {
    return compareTo(GOTO) >= 0;
  }

  /** Whether the stack may be walked while such a node is under way. */
  public boolean isSafepoint() {
    return effect.compareTo(Effect.MAY_THROW) >= 0;
  }
}
