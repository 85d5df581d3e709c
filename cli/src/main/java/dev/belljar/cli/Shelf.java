package dev.belljar.cli;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps the values that were used most recently, and closes those that fall off. A value that is
 * borrowed stays.
 */
final class Shelf<K, V extends Shelf.Item> implements AutoCloseable {
  abstract static class Item {
    private int borrowers;

    abstract void discard();
  }

  private final int capacity;
  private final Map<K, V> items = new LinkedHashMap<>(16, 0.75f, true);

  Shelf(int capacity) {
    this.capacity = capacity;
  }

  /**
   * Lends the key's value to the action. Making a value must be quick: other threads wait for it.
   */
  <R> R with(K key, Supplier<V> make, Function<V, R> action) {
    V item = borrow(key, make);
    try {
      return action.apply(item);
    } finally {
      giveBack(item);
    }
  }

  private synchronized V borrow(K key, Supplier<V> make) {
    V item = items.computeIfAbsent(key, _ -> make.get());
    ((Item) item).borrowers++;
    return item;
  }

  private synchronized void giveBack(Item item) {
    item.borrowers--;
    for (Iterator<V> oldest = items.values().iterator();
        items.size() > capacity && oldest.hasNext(); ) {
      Item each = oldest.next();
      if (each.borrowers > 0) continue;
      oldest.remove();
      each.discard();
    }
  }

  @Override
  public synchronized void close() {
    items.values().forEach(Item::discard);
    items.clear();
  }
}
