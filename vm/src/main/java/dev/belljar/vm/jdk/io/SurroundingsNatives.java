package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.host.Accounts;
import dev.belljar.vm.host.PathBytes;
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
  private static final int INPUT_AND_OUTPUT_ARE_TERMINALS = 3;

  private SurroundingsNatives() {}

  /** Names and values in turn. */
  @Native
  static Handle environ(GuestThread thread) {
    List<byte[]> words = new ArrayList<>();
    for (Map.Entry<String, String> variable :
        thread.isolate().host().access().environment().entrySet()) {
      words.add(variable.getKey().getBytes(PathBytes.ENCODING));
      words.add(variable.getValue().getBytes(PathBytes.ENCODING));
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

  @Native
  static int ttyStatus(GuestThread thread) {
    return thread.isolate().host().hasTerminal() ? INPUT_AND_OUTPUT_ARE_TERMINALS : 0;
  }

  /** Reading a password with the echo left on would be worse than failing. */
  @Native
  static boolean echo(GuestThread thread) {
    throw thread.raise("java/io/IOException", "Belljar cannot switch off the terminal's echo");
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
