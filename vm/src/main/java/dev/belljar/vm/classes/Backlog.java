package dev.belljar.vm.classes;

/**
 * The classes of a stored snapshot. Their ids are taken, and objects of them exist, but each is
 * defined only when somebody first asks for it.
 */
public interface Backlog {
  /** No stored class has an id this large. It is even. */
  int idLimit();

  /** The id that is kept for an engine-wide class that is not hidden, or zero. */
  int idOf(String name);

  /** Defines the class with this id, if one is stored. */
  void define(int id);

  /**
   * Tells a class what was known of it when it was stored. Above all, which of its methods are
   * overridden: the subclasses may not have been defined yet.
   */
  void recall(VmClass type);

  /** The {@link VmMethod#id} that was spun for a call site of an engine-wide class, or zero. */
  long spunEntry(VmClass caller, int mirrorOffset);
}
