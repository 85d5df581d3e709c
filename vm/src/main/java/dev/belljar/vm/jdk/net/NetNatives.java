package dev.belljar.vm.jdk.net;

import java.util.List;

/** The classes of this package that hold natives. */
public final class NetNatives {
  private NetNatives() {}

  public static List<Class<?>> classes() {
    return List.of(
        SocketNatives.class,
        SocketOptionNatives.class,
        DatagramNatives.class,
        UnixDomainNatives.class,
        PollNatives.class,
        AddressNatives.class,
        InterfaceNatives.class);
  }
}
