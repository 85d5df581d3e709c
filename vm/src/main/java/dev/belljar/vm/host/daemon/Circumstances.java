package dev.belljar.vm.host.daemon;

import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.process.ProcessFiles;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * All that a process inherits, that a guest could notice, and that one process cannot have apart
 * for each of its guests. A daemon inherits these from the client that starts it, and serves only
 * clients that have the same. So no caller escapes its own limits or sandbox through a daemon.
 */
final class Circumstances {
  /** The lines of {@code /proc/self/status} that count, by how they start. */
  private static final List<String> STATUS =
      List.of(
          "\nUmask",
          "\nUid",
          "\nGid",
          "\nGroups",
          "\nCapEff",
          "\nCapBnd",
          "\nNoNewPrivs",
          "\nSeccomp:",
          "\nSeccomp_filters",
          "\nCpus_allowed:",
          "\nMems_allowed_list");

  /** Files that count by their identity. */
  private static final List<String> FILES =
      List.of(
          "/",
          "/etc/localtime",
          "/proc/self/ns/mnt",
          "/proc/self/ns/net",
          "/proc/self/ns/pid",
          "/proc/self/ns/time",
          "/proc/self/ns/user",
          "/proc/self/ns/uts");

  /** The variables that the C library reads for the host, by how they start. */
  private static final List<String> VARIABLES =
      List.of(
          "\0LANG",
          "\0LC_",
          "\0LOCPATH=",
          "\0TZ",
          "\0LD_",
          "\0RES_OPTIONS=",
          "\0LOCALDOMAIN=",
          "\0HOSTALIASES=");

  // The fields of /proc/self/stat, counted from the one behind the name.
  private static final int NICE = 16;
  private static final int SCHEDULING_POLICY = 38;

  /** {@code RLIMIT_CPU}, {@code RLIMIT_DATA} and {@code RLIMIT_AS}. */
  private static final int[] LIMITS_ON_TOTALS = {0, 2, 9};

  private static final long UNLIMITED = -1;
  private static final int F_GETFD = 1;

  private Circumstances() {}

  /** False if this process is one whose guest no daemon could run in the same way. */
  static boolean allowDaemon() {
    try {
      for (int fd = 0; fd < DescriptorTable.STANDARD_STREAMS; fd++) Libc.FCNTL.call(fd, F_GETFD);
      for (int resource : LIMITS_ON_TOTALS) {
        long[] limits = new long[2];
        Libc.GETRLIMIT.call(resource, limits);
        if (limits[0] != UNLIMITED) return false;
      }
    } catch (PosixException streamIsClosed) {
      return false;
    }
    // The name of the folder may be bytes that are not text in this locale.
    return new File(System.getProperty("user.dir")).isDirectory();
  }

  /**
   * A name for the daemon that a command would start here.
   *
   * @param variables the daemon's own
   */
  static String nameFor(List<String> command, List<String> variables) {
    StringBuilder text = new StringBuilder(String.join("\0", command)).append(variables);
    String status = ProcessFiles.read("status");
    for (String line : STATUS) {
      int start = status.indexOf(line);
      if (start >= 0) text.append(status.substring(start, status.indexOf('\n', start + 1)));
    }
    String stat = ProcessFiles.read("stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    text.append(' ').append(fields[NICE]).append(' ').append(fields[SCHEDULING_POLICY]);
    text.append(ProcessFiles.read("limits")).append(ProcessFiles.read("cgroup"));
    for (String file : FILES) {
      try {
        FileStatus found = FileStatus.of(GuestPath.WORKING_DIRECTORY, new CString(file), 0);
        text.append(' ').append(found.device()).append(' ').append(found.inode());
      } catch (PosixException absent) {
        text.append(" none");
      }
    }
    return Long.toHexString(hash(text.toString().getBytes(StandardCharsets.UTF_8)));
  }

  /** A daemon's whole environment, in an order that does not depend on the client's. */
  static List<String> variablesIn(String environment) {
    String block = "\0".concat(environment);
    List<String> found = new ArrayList<>();
    for (String prefix : VARIABLES)
      for (int at = block.indexOf(prefix); at >= 0; at = block.indexOf(prefix, at + 1))
        found.add(block.substring(at + 1, block.indexOf('\0', at + 1)));
    Collections.sort(found);
    // The JDK asks this variable only about a user whom the system does not know.
    found.add("HOME=".concat(CString.of(System.getProperty("user.home")).raw()));
    return found;
  }

  /** FNV-1a. */
  private static long hash(byte[] bytes) {
    long hash = 0xcbf29ce484222325L;
    for (byte each : bytes) hash = (hash ^ each) * 0x100000001b3L;
    return hash;
  }
}
