package dev.belljar.vm.classes;

/** Which isolates have a class, and so run the same links, profiles and compiled code for it. */
public enum Sharing {
  /** A class of the JDK image, or one that the VM has spun for it. Every isolate has it. */
  IMAGE,

  /** A class that the JDK generated while the boot image was made. Every isolate has it too. */
  BOOTED,

  /**
   * A class in the engine's cache. An isolate has it once one of its loaders has defined the same
   * bytes, so shared code may rely on it only behind a {@link Guard}.
   */
  CACHED,

  /** A class of one isolate. Shared code never refers to it. */
  PRIVATE;

  /** Whether every isolate has such a class for as long as the engine lives. */
  public boolean isPermanent() {
    return this == IMAGE || this == BOOTED;
  }
}
