package dev.belljar.vm.gc.work;

import dev.belljar.vm.memory.Ref;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one worker has yet to scan. The newest objects are on a private stack, which needs no atomic
 * operation. When that overflows or another worker is idle, the older half becomes a packet that
 * can be stolen.
 */
public final class WorkQueue {
  private static final int LONGEST_STACK = 8192;

  private final WorkQueues all;
  private final int worker;
  private int[] stack = new int[64];
  private int size;

  /** To be made by the worker's own thread, so that no two workers write to one cache line. */
  public WorkQueue(WorkQueues all, int worker) {
    this.all = all;
    this.worker = worker;
  }

  public void push(@Ref int object) {
    if (size == stack.length) makeRoom();
    stack[size++] = object;
  }

  private void makeRoom() {
    if (size < LONGEST_STACK) stack = Arrays.copyOf(stack, 2 * size);
    else offerOldest(size / 2);
  }

  public @Ref int pop() {
    return stack[--size];
  }

  public @Ref int peek() {
    return stack[size - 1];
  }

  /** Whether the private stack is. */
  public boolean isEmpty() {
    return size == 0;
  }

  public void offer(Packet packet) {
    all.add(worker, packet);
  }

  /** The oldest objects are nearest to the roots, and so tend to lead to the most work. */
  public void shareIfWanted() {
    if (size > 1 && all.isStarving()) offerOldest(size / 2);
  }

  /** Leaves what is on the stack to whichever worker goes on. */
  public void shareAll() {
    if (size > 0) offerOldest(size);
  }

  private void offerOldest(int count) {
    offer(new Packet.Unscanned(Arrays.copyOf(stack, count)));
    size -= count;
    System.arraycopy(stack, count, stack, 0, size);
  }

  /** See {@link WorkQueues#take}. */
  public @Nullable Packet take() {
    return all.take(worker);
  }
}
