package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.gc.work.WorkQueues;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The tracers of one trace: one for each worker that has joined it. */
final class Team<T extends Tracer> {
  final Gang gang;
  final WorkQueues queues;
  private final IntFunction<T> recruit;
  private final AtomicReferenceArray<T> tracers;

  Team(Gang gang, IntFunction<T> recruit) {
    this.gang = gang;
    this.recruit = recruit;
    queues = new WorkQueues(gang);
    tracers = new AtomicReferenceArray<>(gang.size());
  }

  /** The calling thread's tracer, which alone may be used between runs. */
  T leader() {
    return tracer(0);
  }

  private T tracer(int worker) {
    if (tracers.get(worker) == null) tracers.set(worker, recruit.apply(worker));
    return tracers.get(worker);
  }

  List<T> members() {
    List<T> members = new ArrayList<>();
    for (int i = 0; i < tracers.length(); i++) if (tracers.get(i) != null) members.add(tracer(i));
    return members;
  }

  /** Has each worker begin in the given way, and then follow references. */
  void run(Consumer<T> beginning) {
    queues.run(
        worker -> {
          T tracer = tracer(worker);
          beginning.accept(tracer);
          tracer.drain();
        });
  }

  /** Whether something has been reached and not scanned. */
  boolean hasWork() {
    leader().flush();
    return !leader().work.isEmpty() || !queues.isEmpty();
  }

  void drain() {
    if (hasWork()) run(_ -> {});
  }
}
