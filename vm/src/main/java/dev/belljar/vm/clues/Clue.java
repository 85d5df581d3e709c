package dev.belljar.vm.clues;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.registry.Loader;

/** What the VM knew when it threw an error, and the error's message leaves out. */
public sealed interface Clue {
  /** The loader gave no class of this internal name. */
  record MissingClass(String name, Loader loader) implements Clue {}

  /** What the VM was doing when it missed a class. Each level that the error leaves may add one. */
  record Purpose(String text) implements Clue {}

  record FailedCast(VmClass from, VmClass to) implements Clue {}

  /** The loaders of two classes mean different classes by one name. */
  record Disagreement(String name, VmClass first, VmClass second) implements Clue {}

  /** A field or a method, as the descriptor tells. */
  record MissingMember(VmClass owner, String name, String descriptor) implements Clue {}

  /**
   * @param failure the innermost cause of what the initialiser threw
   */
  record FailedInitializer(VmClass type, String thread, Thrown failure) implements Clue {}
}
