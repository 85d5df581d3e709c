package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.host.Accounts;
import dev.belljar.vm.host.file.StandardStream;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;

/** What a guest learns of the process around it: environment, user, terminal and time zone. */
@NativesOf({
  "java/lang/ProcessEnvironment",
  "jdk/internal/misc/VM",
  "java/io/Console",
  "jdk/internal/io/JdkConsoleImpl",
  "java/util/TimeZone"
})
final class SurroundingsNatives {

  private SurroundingsNatives() {}

  /** Names and values in turn. */
  @Native
  static Handle environ(GuestThread thread) {
    List<byte[]> words = new ArrayList<>();
    for (Map.Entry<CString, CString> variable : thread.isolate().host().environment().entrySet()) {
      words.add(variable.getKey().bytes());
      words.add(variable.getValue().bytes());
    }
    VmClass byteArray = thread.classOf(Allocation.bytes(thread, new byte[0]));
    return Allocation.arrayOf(
        thread, byteArray, words.size(), i -> Allocation.bytes(thread, words.get(i)));
  }

  @Native(name = {"getuid", "geteuid"})
  static long user() {
    return Accounts.USERS.current();
  }

  @Native(name = {"getgid", "getegid"})
  static long group() {
    return Accounts.GROUPS.current();
  }

  /** One bit for each standard stream that is a terminal. */
  @Native
  static int ttyStatus(GuestThread thread) {
    int terminals = 0;
    for (int fd = 0; fd < DescriptorTable.STANDARD_STREAMS; fd++) {
      try (Descriptor stream = Transfers.use(thread, fd)) {
        if (stream.as(SystemDescriptor.class, Errno.ENOTTY).isTerminal()) terminals |= 1 << fd;
      } catch (PosixException _) {
        // It is closed, or a stream of the embedder's.
      }
    }
    return terminals;
  }

  @Native
  static boolean echo(GuestThread thread, boolean on) {
    try (Descriptor input = Transfers.use(thread, 0)) {
      return input.as(StandardStream.class, Errno.ENOTTY).setEcho(on);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static String getSystemTimeZoneID(GuestThread thread) {
    return thread
        .isolate()
        .host()
        .access()
        .variables()
        .getOrDefault("TZ", TimeZone.getDefault().getID());
  }

  @Native
  static String getSystemGMTOffsetID() {
    int seconds = TimeZone.getDefault().getOffset(System.currentTimeMillis()) / 1000;
    return seconds == 0 ? "GMT" : "GMT" + ZoneOffset.ofTotalSeconds(seconds);
  }
}
