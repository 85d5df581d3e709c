package dev.belljar.vm.profile;

import dev.belljar.vm.classes.VmClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How often one instruction has run, and the classes that it has met: the receivers of a call, the
 * objects of a type check, or the arrays of an {@code aastore}.
 */
public final class SiteProfile {
  /** One class that the instruction has met, and about how often. */
  public static final class Row {
    private final VmClass type;
    private final @Nullable Row next;
    private final int rank;
    private int count;
    private int countAtStartUp;

    private Row(VmClass type, @Nullable Row next) {
      this.type = type;
      this.next = next;
      this.rank = next == null ? 1 : next.rank + 1;
    }

    public VmClass type() {
      return type;
    }

    public int count() {
      return count;
    }

    public void increment() {
      count++;
    }
  }

  private static final int MAX_ROWS = 8;

  private int count;
  private int countAtStartUp;
  private @Nullable Row rows;
  private boolean hasOtherClasses;
  private boolean hasMetNull;
  private boolean intrinsicHasDeclined;

  SiteProfile() {}

  /** Only calls are counted. */
  public int count() {
    return count;
  }

  public void increment() {
    count++;
  }

  /** Null if the class has no row. */
  public @Nullable Row rowOf(VmClass type) {
    Row row = rows;
    while (row != null && row.type != type) row = row.next;
    return row;
  }

  /**
   * Makes the row for a new class. Returns null if the class cannot have one.
   *
   * @param mayRemember whether the class stays loaded for as long as this profile is in use
   */
  public @Nullable Row addRow(VmClass type, boolean mayRemember) {
    Row first = rows;
    if (mayRemember && (first == null || first.rank < MAX_ROWS)) return rows = new Row(type, first);
    hasOtherClasses = true;
    return null;
  }

  void endStartUp() {
    countAtStartUp = count;
    for (Row each = rows; each != null; each = each.next) each.countAtStartUp = each.count;
  }

  void forgetStartUp() {
    count -= countAtStartUp;
    for (Row each = rows; each != null; each = each.next) each.count -= each.countAtStartUp;
  }

  public void noteNull() {
    hasMetNull = true;
  }

  public boolean hasMetNull() {
    return hasMetNull;
  }

  public void noteIntrinsicDeclined() {
    intrinsicHasDeclined = true;
  }

  /** Whether compiled code has found this call to be beyond the callee's partial intrinsic. */
  public boolean intrinsicHasDeclined() {
    return intrinsicHasDeclined;
  }

  /** The commonest class first. */
  public List<Row> rows() {
    List<Row> all = new ArrayList<>();
    for (Row each = rows; each != null; each = each.next) {
      if (each.count <= 0) continue;
      int at = 0;
      while (at < all.size() && all.get(at).count >= each.count) at++;
      all.add(at, each);
    }
    return all;
  }

  /**
   * This profile as one compilation may use it.
   *
   * @param usable the classes that the code may test for
   * @param mayCome those of the rest that the code must still expect
   */
  public SiteProfile restrictedTo(Predicate<VmClass> usable, Predicate<VmClass> mayCome) {
    SiteProfile view = new SiteProfile();
    view.count = count;
    view.hasOtherClasses = hasOtherClasses;
    view.hasMetNull = hasMetNull;
    for (Row each = rows; each != null; each = each.next) {
      if (usable.test(each.type)) {
        view.rows = new Row(each.type, view.rows);
        view.rows.count = each.count;
      } else if (mayCome.test(each.type)) {
        view.hasOtherClasses = true;
      } else {
        view.count = Math.max(0, view.count - each.count);
      }
    }
    return view;
  }

  /** Whether the instruction has met a class that has no row. */
  public boolean hasOtherClasses() {
    return hasOtherClasses;
  }

  /** Null unless the instruction is monomorphic. */
  public @Nullable VmClass onlyClass() {
    List<Row> all = rows();
    return all.size() != 1 || hasOtherClasses ? null : all.getFirst().type;
  }
}
