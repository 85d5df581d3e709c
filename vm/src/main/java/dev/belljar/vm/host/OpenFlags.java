package dev.belljar.vm.host;

import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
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

  /** The architectures disagree on this one. */
  static final int NO_FOLLOW =
      Set.of("aarch64", "arm", "ppc64", "ppc64le").contains(System.getProperty("os.arch"))
          ? 0100000
          : 0400000;

  private OpenFlags() {}

  public static boolean has(int flags, int flag) {
    return (flags & flag) == flag;
  }

  public static boolean writes(int flags) {
    return (flags & (WRITE_ONLY | READ_WRITE)) != 0;
  }

  static boolean followsLinks(int flags) {
    return !has(flags, NO_FOLLOW) && !has(flags, CREATE | EXCLUSIVE);
  }

  static Set<OpenOption> toOptions(int flags) {
    Set<OpenOption> options = new HashSet<>();
    options.add(writes(flags) ? StandardOpenOption.WRITE : StandardOpenOption.READ);
    if (has(flags, APPEND) && writes(flags)) {
      options.add(StandardOpenOption.APPEND);
    } else if (has(flags, TRUNCATE)) {
      options.add(StandardOpenOption.TRUNCATE_EXISTING);
    }
    if (has(flags, READ_WRITE) && !has(flags, APPEND)) {
      options.add(StandardOpenOption.READ);
    }
    if (has(flags, CREATE)) {
      options.add(
          has(flags, EXCLUSIVE) ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
    }
    if (has(flags, SYNC_DATA)) {
      options.add(has(flags, SYNC) ? StandardOpenOption.SYNC : StandardOpenOption.DSYNC);
    }
    if (!followsLinks(flags)) {
      options.add(LinkOption.NOFOLLOW_LINKS);
    }
    return options;
  }
}
