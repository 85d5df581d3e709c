package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.trace.Evacuation;
import dev.belljar.vm.memory.Status;
import java.util.ArrayList;
import java.util.List;

/** Chooses the age at which survivors are promoted: that at which they fill half of their space. */
final class Ageing {
  private final int oldest;
  private int threshold;
  private long desiredBytes;

  Ageing(HeapOptions options) {
    oldest = Math.min(options.maxTenuringThreshold(), Status.MAX_AGE);
    threshold = oldest;
  }

  int threshold() {
    return threshold;
  }

  /** For the next collection only. A cycle that was asked for frees nothing that stays young. */
  void promoteAll() {
    threshold = 0;
  }

  void update(Evacuation.Result result, long survivorCapacity) {
    desiredBytes = survivorCapacity / 2;
    long total = 0;
    threshold = 0;
    while (threshold < oldest && total <= desiredBytes) total += result.bytesByAge()[++threshold];
  }

  Pause.Ages describe(Evacuation.Result result) {
    List<Long> bytesByAge = new ArrayList<>();
    for (long bytes : result.bytesByAge()) bytesByAge.add(bytes);
    return new Pause.Ages(bytesByAge, desiredBytes, threshold);
  }
}
