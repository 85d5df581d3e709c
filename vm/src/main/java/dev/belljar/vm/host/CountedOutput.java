package dev.belljar.vm.host;

import java.nio.ByteBuffer;

/** Standard output or error. It passes on what fits the limit, and then ends the isolate. */
final class CountedOutput extends Descriptor {
  private final Descriptor target;
  private final Budget budget;
  private final Host.Owner owner;

  /** The target must take all that it is given. */
  CountedOutput(Descriptor target, Budget budget, Host.Owner owner) {
    this.target = target;
    this.budget = budget;
    this.owner = owner;
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    int wanted = from.remaining();
    int count = (int) budget.takeUpTo(wanted);
    owner.printed(from.limit(from.position() + count));
    target.write(from);
    if (count == wanted) return count;
    owner.outputExceeded();
    throw budget.exceeded();
  }

  @Override
  public void close() {
    target.close();
  }
}
