package dev.belljar.vm.host;

import java.util.List;

/** Charges one kind of write to the isolate's quota, and to those of the calls that it is for. */
public final class Budget {
  /** What is written to. */
  public enum Kind {
    OUTPUT,
    FILES
  }

  private final Kind kind;
  private final Quota own;
  private final Host.Owner owner;

  Budget(Kind kind, long limit, Host.Owner owner) {
    this.kind = kind;
    this.own = new Quota(limit, "isolate");
    this.owner = owner;
  }

  synchronized boolean isUnlimited() {
    return own.isUnlimited() && owner.quotasOfCalls(kind).isEmpty();
  }

  /** Takes as much of the wanted amount as is left, and returns how much that was. */
  synchronized long takeUpTo(long wanted) {
    List<Quota> ofCalls = owner.quotasOfCalls(kind);
    return use(Math.min(wanted, tightest(ofCalls).left()), ofCalls);
  }

  /** Takes the whole amount or nothing. */
  synchronized void take(long wanted) throws PosixException {
    List<Quota> ofCalls = owner.quotasOfCalls(kind);
    Quota tightest = tightest(ofCalls);
    if (tightest.isUnlimited()) return;
    if (wanted > tightest.left()) throw tightest.exceeded();
    use(wanted, ofCalls);
  }

  synchronized PosixException exceeded() {
    return tightest(owner.quotasOfCalls(kind)).exceeded();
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
