// compiled: accumulate aliased sometimes counting swapping otherClass guarded twoBoxes
// stress: 100
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Objects that are virtual on some paths or iterations, and must keep their identity on all. */
public class PartialEscapes {
  static class Cell {
    int value;
    byte small;
    Object other;

    Cell(int value) {
      this.value = value;
    }
  }

  static final class Wide {
    double number;
  }

  static final List<Object> KEPT = new ArrayList<>();
  static int rare = -1;

  static Cell accumulate(int count) {
    Cell sum = new Cell(1);
    Long total = 0L;
    for (int i = 0; i < count; i++) {
      if (i % 3 == 0) sum.small += 100;
      else sum = new Cell(sum.value * 3 + sum.small);
      total += sum.value;
      if (i == rare) return new Cell((int) (total + sum.small));
    }
    sum.other = total;
    return sum;
  }

  /** The first object stays reachable under two names. */
  static int aliased(int count) {
    Cell first = new Cell(5), last = first;
    for (int i = 0; i < count % 3; i++) last = new Cell(last.value + 1);
    first.value += 10;
    return last.value + (last == first ? 1000 : 0);
  }

  static int sometimes(int i) {
    Cell cell = new Cell(i);
    cell.small = (byte) i;
    if (i % 4 == 0) {
      KEPT.add(cell);
      if (i % 8 == 0) cell.value++;
      KEPT.add(cell);
      return KEPT.removeLast() == KEPT.getLast() ? ((Cell) KEPT.removeLast()).value : -1;
    }
    return i == rare ? cell.small : cell.value;
  }

  static int counting(Map<Integer, Integer> counts, int i) {
    Integer key = i % 300 - 150;
    Integer before = counts.get(key);
    counts.put(key, before == null ? 1 : before + 1);
    Object other = i % 300 - 150;
    return key == other ? 1 : 0;
  }

  static int swapping(int count) {
    Cell a = new Cell(1), b = new Cell(2);
    for (int i = 0; i < count; i++) {
      Cell spare = a;
      a = i % 5 == 4 ? new Cell(b.value) : b;
      b = spare;
      a.value += b.value;
    }
    return a.value * 31 + b.value + (a == b ? 7 : 0);
  }

  static double touch(Object thing) {
    if (thing instanceof Wide wide) return wide.number += 1.5;
    return ((Cell) thing).value++;
  }

  static double otherClass(int count) {
    Object thing = new Cell(3);
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += touch(thing);
      thing = new Cell((int) sum & 15);
    }
    return sum + touch(new Wide());
  }

  static int guarded(int i) {
    Cell cell = new Cell(i);
    try {
      if (i % 2 == 0) return System.identityHashCode(cell) * 0 + 100 / (i % 6);
      return cell.value;
    } catch (ArithmeticException e) {
      return e.getClass().getName().length();
    }
  }

  /** The second box is found only once its holder is gone. */
  static int twoBoxes(int i) {
    Object first = i;
    Cell holder = new Cell(0);
    if (i % 2 == 0) holder.other = i;
    else return 2;
    Thread.yield();
    return first == holder.other ? 1 : 0;
  }

  public static void main(String[] args) {
    Map<Integer, Integer> counts = new HashMap<>();
    long hash = 0;
    for (int i = 0; i < 12_000; i++) {
      if (i == 11_000) rare = 7;
      Cell sum = accumulate(i % 20);
      hash = hash * 31 + sum.value + sum.small + String.valueOf(sum.other).length() + aliased(i);
      hash = hash * 31 + sometimes(i % 64) + counting(counts, i) + swapping(i % 12);
      hash = hash * 31 + (long) otherClass(i % 10) + guarded(i) + twoBoxes(i % 256);
    }
    System.out.println(hash + " " + counts.hashCode());
  }
}
