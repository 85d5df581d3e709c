package dev.belljar.grading.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values that were used most recently, up to a number and a weight. A value that falls
 * off or is outdated is closed as soon as its last borrower has given it back.
 */
final class Shelf<K, V extends Shelf.Item> {
  interface Item extends AutoCloseable {
    boolean isCurrent();

    /** The bytes that it takes. */
    long weight();

    @Override
    void close();
  }

  interface Maker<V> {
    V make() throws InterruptedException;
  }

  /** The place of one value. Closing it ends one loan. */
  final class Loan implements AutoCloseable {
    private volatile @Nullable V value;

    // Guarded by the shelf.
    private int borrowers;
    private long weight;
    private boolean isOff;

    V value() {
      return Objects.requireNonNull(value);
    }

    /** Returns whether it made the value. If making fails, the next borrower tries again. */
    private synchronized boolean fill(Maker<V> maker) throws InterruptedException {
      if (value != null) return false;
      value = maker.make();
      return true;
    }

    @Override
    public void close() {
      V held = value;
      giveBack(this, held == null ? 0 : held.weight()).forEach(Item::close);
    }
  }

  private final int capacity;
  private final long maxWeight;
  private final Map<K, Loan> loans = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long weight;

  Shelf(int capacity, long maxWeight) {
    this.capacity = capacity;
    this.maxWeight = maxWeight;
  }

  /** Lends the key's value, which is made first if there is none or it is outdated. */
  Loan borrow(K key, Maker<V> maker) throws InterruptedException {
    while (true) {
      Loan loan = enter(key);
      boolean lent = false;
      try {
        lent = loan.fill(maker) || loan.value().isCurrent();
        if (lent) return loan;
        remove(key, loan);
      } finally {
        if (!lent) loan.close();
      }
    }
  }

  private synchronized Loan enter(K key) {
    Loan loan = loans.computeIfAbsent(key, _ -> new Loan());
    loan.borrowers++;
    return loan;
  }

  private synchronized void remove(K key, Loan borrowed) {
    if (loans.remove(key, borrowed)) takeOff(borrowed, List.of());
  }

  /** Returns the values that are now to be closed, which takes too long for the lock. */
  private synchronized List<V> giveBack(Loan loan, long newWeight) {
    List<V> unused = new ArrayList<>();
    loan.borrowers--;
    if (loan.isOff) {
      noteIfUnused(loan, unused);
    } else {
      weight += newWeight - loan.weight;
      loan.weight = newWeight;
    }
    evict(capacity, unused);
    return unused;
  }

  private synchronized void evict(int kept, List<V> unused) {
    for (var oldest = loans.values().iterator();
        oldest.hasNext() && (loans.size() > kept || weight > maxWeight); ) {
      takeOff(oldest.next(), unused);
      oldest.remove();
    }
  }

  private void takeOff(Loan loan, List<V> unused) {
    loan.isOff = true;
    weight -= loan.weight;
    noteIfUnused(loan, unused);
  }

  private void noteIfUnused(Loan loan, List<V> unused) {
    V value = loan.value;
    if (loan.borrowers == 0 && value != null) unused.add(value);
  }

  void clear() {
    List<V> unused = new ArrayList<>();
    evict(0, unused);
    unused.forEach(Item::close);
  }
}
