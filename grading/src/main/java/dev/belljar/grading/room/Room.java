package dev.belljar.grading.room;

import dev.belljar.Isolate;
import dev.belljar.Limits;
import java.nio.file.Path;
import java.time.Duration;

/** The memory that this process has for isolates. */
public final class Room implements AutoCloseable {
  /** What the host takes beside its heap, for its code, its compilers and the engine's own data. */
  private static final long HOST_MEMORY = 192 << 20;

  private static final long COMPILER_HEAP = 512 << 20;
  private static final long LEAST_COMPILER_HEAP = 64 << 20;

  private final Allotment memory;
  private final MemoryGuard guard;

  /**
   * @param dropCaches is tried before any isolate is killed for the host's heap
   */
  public Room(Runnable dropCaches) {
    Machine machine = new Machine(Path.of("/"));
    memory = new Allotment(machine.room() - Runtime.getRuntime().maxMemory() - HOST_MEMORY);
    guard = new MemoryGuard(machine, dropCaches);
  }

  /** The compiler has limits of its own, because those that suit a small program would stop it. */
  public Limits compilerLimits() {
    return Limits.builder()
        .heap(Math.clamp(memory.bytes() / 2, LEAST_COMPILER_HEAP, COMPILER_HEAP))
        .cpu(Duration.ofSeconds(60))
        .time(Duration.ofSeconds(120))
        .output(1 << 20)
        .build();
  }

  /** Waits until there is room for isolates with these limits, all at once. */
  public Allotment.Share take(Limits... limits) throws InterruptedException {
    long bytes = 0;
    for (Limits each : limits) bytes += each.footprint().nativeBytes();
    return memory.take(bytes);
  }

  public MemoryGuard.Ward watch(Isolate isolate, Limits limits) {
    return guard.watch(isolate, limits);
  }

  @Override
  public void close() {
    guard.close();
  }
}
