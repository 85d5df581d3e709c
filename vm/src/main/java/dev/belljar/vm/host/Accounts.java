package dev.belljar.vm.host;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The system's users or groups. A guest under grants knows only its own, and by an alias. */
public enum Accounts {
  USERS(Libc.GETEUID, Libc.GETPWUID_R, Libc.GETPWNAM_R),
  GROUPS(Libc.GETEGID, Libc.GETGRGID_R, Libc.GETGRNAM_R);

  public static final int UNKNOWN = -1;

  /** A group's record lists its members. */
  private static final int MAX_RECORD = 1 << 20;

  /** A {@code passwd} and a {@code group} both start with a name, a password and the id. */
  private static final int ID = 16;

  private static final int ENTRY_SIZE = 64;

  private final Libc current;
  private final Libc byId;
  private final Libc byName;

  private record Account(CString name, int id) {}

  Accounts(Libc current, Libc byId, Libc byName) {
    this.current = current;
    this.byId = byId;
    this.byName = byName;
  }

  /** The id that the host process runs under. */
  public int current() {
    return (int) current.callSurely();
  }

  /** The groups of the host process. A guest under grants is told only the first. */
  public static int[] groupsOfProcess(Host host) {
    if (!host.access().grants().all()) return new int[] {GROUPS.current()};
    int[] groups = new int[(int) Libc.GETGROUPS.callSurely(0, 0)];
    Libc.GETGROUPS.callSurely(groups.length, groups);
    return groups;
  }

  public @Nullable CString nameOf(Host host, int id) throws PosixException {
    if (!host.access().grants().all()) return id == current() ? alias(host) : null;
    Account account = find(byId, id);
    return account == null ? null : account.name;
  }

  public int idOf(Host host, CString name) throws PosixException {
    if (!host.access().grants().all()) return name.equals(alias(host)) ? current() : UNKNOWN;
    Account account = find(byName, name);
    return account == null ? UNKNOWN : account.id;
  }

  private CString alias(Host host) {
    return CString.of(this == USERS ? host.userName() : Host.ANONYMOUS);
  }

  private static @Nullable Account find(Libc lookUp, Object key) throws PosixException {
    long texts = Raw.UNSAFE.allocateMemory(MAX_RECORD);
    try {
      ByteBuffer entry = Libc.struct(ENTRY_SIZE);
      long[] found = new long[1];
      lookUp.call(key, entry, texts, MAX_RECORD, found);
      return found[0] == 0
          ? null
          : new Account(CString.at(entry.getLong(0), MAX_RECORD), entry.getInt(ID));
    } finally {
      Raw.UNSAFE.freeMemory(texts);
    }
  }
}
