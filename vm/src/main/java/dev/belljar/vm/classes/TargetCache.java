package dev.belljar.vm.classes;

import dev.belljar.vm.memory.Layout;
import org.jspecify.annotations.Nullable;

/**
 * One thread's memory of where its indirect calls have led. Going by the class and its {@link
 * Dispatch} table takes five loads, each waiting for the one before. This takes one.
 *
 * <p>Invariant: it is cleared, with the world stopped, whenever an id may come to mean something
 * else.
 */
public final class TargetCache {
  private static final int FIRST_SIZE = 64;
  private static final int MAX_SIZE = 4096;

  // A key: | method id (36) | class id of the receiver, or a flag and the argument slots (28) |
  private static final int METHOD_SHIFT = 28;

  private static final int BY_ID = Layout.MAX_CLASSES;

  /** Many threads make only a few calls, and get no table. */
  private static final int MISSES_WITHOUT_TABLE = 8;

  private static final long[] NO_KEYS = {0};
  private static final @Nullable VmMethod[] NO_TARGETS = {null};

  /** Zero where there is no entry. */
  private long[] keys = NO_KEYS;

  private @Nullable VmMethod[] targets = NO_TARGETS;
  private int misses;

  /** For the method that a receiver of this class selects. */
  public static long keyOfSelection(long resolvedId, int classId) {
    return resolvedId << METHOD_SHIFT | (classId & BY_ID - 1);
  }

  /** For the very method, once it is known to take so many slots of arguments. */
  public static long keyOfMethod(long id, int argumentSlots) {
    return id << METHOD_SHIFT | BY_ID | argumentSlots;
  }

  /** Only the method's id is hashed, because compiled code mostly has that as a constant. */
  private static int indexOf(long methodId, long key, long[] table) {
    return (int) (methodId * 0x9e3779b97f4a7c15L >>> 52) + (int) key & table.length - 1;
  }

  public @Nullable VmMethod get(long methodId, long key) {
    int index = indexOf(methodId, key, keys);
    return keys[index] == key ? targets[index] : null;
  }

  public void put(long key, VmMethod target) {
    if (++misses <= MISSES_WITHOUT_TABLE && keys == NO_KEYS) return;
    if (misses > keys.length / 2 && keys.length < MAX_SIZE)
      resize(Math.max(FIRST_SIZE, 4 * keys.length));
    int index = indexOf(key >>> METHOD_SHIFT, key, keys);
    keys[index] = key;
    targets[index] = target;
  }

  public void clear() {
    keys = NO_KEYS;
    targets = NO_TARGETS;
    misses = 0;
  }

  private void resize(int size) {
    keys = new long[size];
    targets = new VmMethod[size];
    misses = 0;
  }
}
