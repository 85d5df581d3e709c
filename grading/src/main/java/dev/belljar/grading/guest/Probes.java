package dev.belljar.grading.guest;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where instrumented classes note the lines that have run. */
public final class Probes {
  static final Map<Long, boolean[]> ALL = new ConcurrentHashMap<>();

  private Probes() {}

  public static boolean[] of(long classId, int count) {
    return ALL.computeIfAbsent(classId, _ -> new boolean[count]);
  }
}
