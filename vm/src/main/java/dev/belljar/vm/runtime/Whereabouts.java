package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;

/** Says which module and loader a class is in, as HotSpot's messages do. */
public final class Whereabouts {
  private Whereabouts() {}

  public static String ofBoth(GuestThread thread, VmClass first, VmClass second) {
    String place = place(thread, first);
    String other = place(thread, second);
    return place.equals(other)
        ? first + " and " + second + " are in " + place
        : first + " is in " + place + "; " + second + " is in " + other;
  }

  private static String place(GuestThread thread, VmClass type) {
    String module = thread.isolate().modules().nameOf(type);
    return (module == null ? "unnamed module" : "module " + module)
        + " of loader "
        + loaderName(thread, type.loaderId());
  }

  public static String loaderName(GuestThread thread, int loaderId) {
    if (loaderId == Origin.BOOT_LOADER) return "'bootstrap'";
    return String.valueOf(
        thread.handle(thread.isolate().loaders().objectOf(loaderId)).getString("nameAndId"));
  }
}
