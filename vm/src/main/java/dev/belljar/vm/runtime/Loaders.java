package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;

/** An isolate's class loaders, by the ids that classes carry. */
public final class Loaders {
  private int[] objects = new int[Origin.APP_LOADER + 1];

  /** The guest's {@code ClassLoader}; null for the boot loader. */
  public synchronized @Ref int objectOf(int loaderId) {
    return objects[loaderId];
  }

  void updateReferences(IntUnaryOperator update) {
    for (int i = 0; i < objects.length; i++) objects[i] = update.applyAsInt(objects[i]);
  }
}
