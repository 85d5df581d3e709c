package dev.belljar.vm.host.stream;

import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.posix.PosixException;
import org.jspecify.annotations.Nullable;

/** Standard output or error. It passes on what fits the limit, and then ends the isolate. */
public final class CountedOutput extends Descriptor {
  private final Descriptor target;
  private final Budget budget;
  private final Budget.Owner owner;

  public CountedOutput(Descriptor target, Budget budget, Budget.Owner owner) {
    this.target = target;
    this.budget = budget;
    this.owner = owner;
  }

  @Override
  public int write(long pointer, int length, long position) throws PosixException {
    int count = (int) budget.takeUpTo(length);
    owner.printed(pointer, count);
    for (int done = 0; done < count; )
      done +=
          target.write(
              pointer + done, count - done, position == CURRENT ? CURRENT : position + done);
    if (count == length) return count;
    owner.outputExceeded();
    throw budget.exceeded();
  }

  /** Whether a child process may be given the target itself. */
  public boolean isUnlimited() {
    return budget.isUnlimited();
  }

  @Override
  public boolean mayBlock() {
    return target.mayBlock();
  }

  @Override
  public <T extends Descriptor> @Nullable T asOrNull(Class<T> kind) {
    return target.asOrNull(kind);
  }

  @Override
  protected void dispose() throws PosixException {
    target.close();
  }
}
