package dev.belljar.vm.recording;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Evenly spaced members of a series of any length: whenever too many are kept, every other goes.
 */
final class Thinned<T> {
  private final int most;
  private final List<T> kept = new ArrayList<>();
  private long offered;
  private long stride = 1;

  Thinned(int most) {
    this.most = most;
  }

  /** The member is made only if it is kept. */
  void offer(Supplier<T> member) {
    if (offered++ % stride != 0) return;
    kept.add(member.get());
    if (kept.size() <= most) return;
    int half = Math.ceilDiv(kept.size(), 2);
    for (int i = 1; i < half; i++) kept.set(i, kept.get(2 * i));
    kept.subList(half, kept.size()).clear();
    stride *= 2;
  }

  long offered() {
    return offered;
  }

  List<T> kept() {
    return List.copyOf(kept);
  }
}
