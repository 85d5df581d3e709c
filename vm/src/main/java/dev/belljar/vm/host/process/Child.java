package dev.belljar.vm.host.process;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import org.jspecify.annotations.Nullable;

/** A process that was started for a guest. Its id is not reused until it has been reaped. */
public sealed interface Child {
  int pid();

  /** Waits for its end, and returns the exit status. */
  int await() throws PosixException;

  /** Lets the system forget a child that has ended. */
  void reap();

  /** Returns at once, and has it reaped when it ends. */
  void abandon();

  /** A child of this process. */
  record Own(int pid, BlockingCalls calls) implements Child {
    // The arguments and the result of waitid.
    private static final int P_PID = 1;
    private static final int WEXITED = 4;
    private static final int WNOWAIT = 0x1000000;
    private static final int SIGINFO_WORDS = 32;
    private static final int CODE = 2;
    private static final int STATUS = 6;
    private static final int CLD_EXITED = 1;
    private static final int KILLED_BY_SIGNAL = 128;

    @Override
    public int await() throws PosixException {
      int[] info = new int[SIGINFO_WORDS];
      calls.run(null, () -> Libc.WAITID.callOnce(P_PID, pid, info, WEXITED | WNOWAIT));
      return info[STATUS] + (info[CODE] == CLD_EXITED ? 0 : KILLED_BY_SIGNAL);
    }

    @Override
    public void reap() {
      Libc.WAITID.callQuietly(P_PID, pid, new int[SIGINFO_WORDS], WEXITED);
    }

    @Override
    public void abandon() {
      Thread.ofPlatform().daemon().name("belljar-reaper").start(this::reap);
    }
  }

  /** A child of a client, which sends its exit status, and reaps it when the errand's link ends. */
  final class OfClient implements Child {
    private final int pid;
    private final Link errand;
    private @Nullable Integer status;

    OfClient(int pid, Link errand) {
      this.pid = pid;
      this.errand = errand;
    }

    @Override
    public int pid() {
      return pid;
    }

    @Override
    public synchronized int await() throws PosixException {
      if (status != null) return status;
      if (!errand.tryRetain()) throw new PosixException(Errno.ECANCELED);
      try (errand) {
        return status = errand.expect(Message.Kind.DETAIL, 0).number();
      }
    }

    @Override
    public void reap() {
      try (errand) {
        errand.stopSending();
        errand.awaitEnd();
      } catch (PosixException _) {
        // The isolate or the client has ended.
      }
    }

    @Override
    public void abandon() {
      errand.closeQuietly();
    }
  }
}
