package dev.belljar.vm.host.grant;

import dev.belljar.vm.posix.PosixException;
import java.util.List;

/** Charges one kind of write to the isolate's quota, and to those of the calls that it is for. */
public final class Budget {
  /** What is written to. */
  public enum Kind {
    OUTPUT("Limits.output", "Limits.callOutput"),
    FILES("Limits.bytesWritten", "Limits.callBytesWritten");

    private final String setting;
    private final String settingOfCall;

    Kind(String setting, String settingOfCall) {
      this.setting = setting;
      this.settingOfCall = settingOfCall;
    }
  }

  /** The isolate, as far as its budgets are concerned. */
  public interface Owner {
    /** The guest has written more output than it may. Called on the thread that did. */
    void outputExceeded();

    /** How much of the output so far still counts once a new call prints. */
    default long heldOutput() {
      return Long.MAX_VALUE;
    }

    /** Shows the report what goes to standard output or error. The bytes are only lent. */
    default void printed(long pointer, int length) {}

    /** The quotas of the embedder's calls that a write on the current thread counts for. */
    default List<Quota> quotasOfCalls(Kind kind) {
      return List.of();
    }
  }

  private final Kind kind;
  private final Quota own;
  private final Owner owner;

  public Budget(Kind kind, long limit, Owner owner) {
    this.kind = kind;
    this.own = new Quota(limit, "isolate");
    this.owner = owner;
  }

  public synchronized boolean isUnlimited() {
    return own.isUnlimited() && owner.quotasOfCalls(kind).isEmpty();
  }

  /** Takes as much of the wanted amount as is left, and returns how much that was. */
  public synchronized long takeUpTo(long wanted) {
    List<Quota> ofCalls = owner.quotasOfCalls(kind);
    if (kind == Kind.OUTPUT && !ofCalls.isEmpty() && ofCalls.stream().anyMatch(Quota::isUnused))
      own.forgiveAllBut(owner.heldOutput());
    return use(Math.min(wanted, tightest(ofCalls).left()), ofCalls);
  }

  /** Takes the whole amount or nothing. */
  public synchronized void take(long wanted) throws PosixException {
    List<Quota> ofCalls = owner.quotasOfCalls(kind);
    Quota tightest = tightest(ofCalls);
    if (tightest.isUnlimited()) return;
    if (wanted > tightest.left()) throw exceeded();
    use(wanted, ofCalls);
  }

  public synchronized PosixException exceeded() {
    Quota tightest = tightest(owner.quotasOfCalls(kind));
    return tightest.exceeded(tightest == own ? kind.setting : kind.settingOfCall);
  }

  private Quota tightest(List<Quota> ofCalls) {
    Quota tightest = own;
    for (Quota each : ofCalls) if (each.left() < tightest.left()) tightest = each;
    return tightest;
  }

  private long use(long bytes, List<Quota> ofCalls) {
    own.use(bytes);
    for (Quota each : ofCalls) each.use(bytes);
    return bytes;
  }
}
