package dev.belljar.vm.linker;

import static java.util.Objects.requireNonNull;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Determines nest hosts (JVMS 5.4.4). */
final class Nests {
  /** The key of a private link that holds why a class was left in a nest of its own. */
  private static final int OBSTACLE = 0;

  private Nests() {}

  static VmClass hostOf(GuestThread thread, VmClass type) {
    VmClass host = type.nestHost();
    if (host != null) return host;
    int index = type.hasFile() ? type.file().attributes().nestHostIndex() : 0;
    if (index == 0) return type;
    if (Links.getPrivate(thread, type, OBSTACLE) != null) return type;
    String obstacle;
    try (var _ = thread.scope()) {
      host = Resolver.resolveClass(thread, type, index);
      obstacle = membershipObstacle(thread, type, host);
    } catch (GuestException e) {
      if (Exceptions.isPending(thread, "java/lang/VirtualMachineError")) throw e;
      Handle error = thread.handle(thread.takeException());
      String message = error.getString("detailMessage");
      obstacle =
          "Nest host resolution of "
              + type
              + " with host "
              + type.pool().className(index).replace('/', '.')
              + " failed: "
              + error.type()
              + (message == null ? "" : ": " + message);
    }
    if (obstacle != null) {
      Links.putPrivate(thread, type, OBSTACLE, obstacle);
      return type;
    }
    if (type.isOfImage() || thread.isolate().owns(type)) type.setNestHost(requireNonNull(host));
    return requireNonNull(host);
  }

  private static @Nullable String membershipObstacle(
      GuestThread thread, VmClass type, VmClass host) {
    String reason;
    if (!type.isInSameRuntimePackage(host)) reason = "types are in different packages";
    else if (!host.hasFile()) reason = "host is not an instance class";
    else if (!lists(host, type) && !lists(host.upcoming(), type))
      reason = "current type is not listed as a nest member";
    else return null;
    return "Type "
        + type
        + " (loader: "
        + Whereabouts.loaderName(thread, type.loaderId())
        + ") is not a nest member of type "
        + host
        + " (loader: "
        + Whereabouts.loaderName(thread, host.loaderId())
        + "): "
        + reason;
  }

  private static boolean lists(VmClass host, VmClass member) {
    return host.file().attributes().nestMembers().contains(member.name());
  }

  /** What to add to the message when a private member is refused. */
  static String obstacles(GuestThread thread, VmClass first, VmClass second) {
    StringBuilder text = new StringBuilder();
    for (VmClass type : List.of(first, second)) {
      if (Links.getPrivate(thread, type, OBSTACLE) instanceof String obstacle)
        text.append(", (").append(obstacle).append(')');
    }
    return text.toString();
  }
}
