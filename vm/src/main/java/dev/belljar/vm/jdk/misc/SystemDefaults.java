package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.host.Accounts;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/** Facts about the system that the JDK can do without, and the guest's account. */
@NativesOf({
  "sun/net/PortConfig",
  "sun/net/dns/ResolverConfigurationImpl",
  "com/sun/security/auth/module/UnixSystem"
})
final class SystemDefaults {
  private static final int UNKNOWN = -1;

  private SystemDefaults() {}

  /** Java cannot ask for the range of ephemeral ports. The JDK then takes the usual one. */
  @Native(name = {"getLower0", "getUpper0"})
  static int ephemeralPortLimit() {
    return UNKNOWN;
  }

  /** No domain but the one in {@code resolv.conf}, which the JDK reads itself. */
  @Native
  static @Nullable String fallbackDomain0() {
    return null;
  }

  @Native
  static void getUnixInfo(GuestThread thread, Handle self) {
    int group = Accounts.GROUPS.current();
    self.put("uid", Accounts.USERS.current());
    self.put("gid", group);
    self.putString("username", thread.isolate().host().userName());
    int[] ids = Accounts.groupsOfProcess(thread.isolate().host());
    Handle groups = thread.handle(Allocation.array(thread, Kind.LONG, ids.length));
    for (int i = 0; i < ids.length; i++) groups.setElement(i, ids[i]);
    self.put("groups", groups);
  }
}
