package dev.belljar.vm.host.file;

import java.util.Set;

/** The flags of {@code open}, with Linux's values. */
public final class OpenFlags {
  public static final int READ_ONLY = 0;
  public static final int WRITE_ONLY = 1;
  public static final int READ_WRITE = 2;
  public static final int CREATE = 0100;
  public static final int EXCLUSIVE = 0200;
  public static final int TRUNCATE = 01000;
  public static final int APPEND = 02000;
  public static final int SYNC_DATA = 010000;
  public static final int SYNC = 04000000 | SYNC_DATA;

  static final int NO_TERMINAL = 0400;
  static final int PATH = 010000000;

  // The architectures disagree on these two.
  private static final boolean LIKE_ARM =
      Set.of("aarch64", "ppc64", "ppc64le").contains(System.getProperty("os.arch"));
  public static final int DIRECTORY = LIKE_ARM ? 040000 : 0200000;
  public static final int NO_FOLLOW = LIKE_ARM ? 0100000 : 0400000;

  /** The flags that a guest may give. Going past the system's cache is not among them. */
  static final int ALLOWED =
      WRITE_ONLY
          | READ_WRITE
          | CREATE
          | EXCLUSIVE
          | TRUNCATE
          | APPEND
          | SYNC
          | DIRECTORY
          | NO_FOLLOW;

  private OpenFlags() {}

  public static boolean has(int flags, int flag) {
    return (flags & flag) == flag;
  }

  /** Linux creates and truncates a file even if it is opened only for reading. */
  public static boolean writes(int flags) {
    return (flags & (WRITE_ONLY | READ_WRITE | CREATE | TRUNCATE)) != 0;
  }

  static boolean followsLinks(int flags) {
    return !has(flags, NO_FOLLOW) && !has(flags, CREATE | EXCLUSIVE);
  }
}
