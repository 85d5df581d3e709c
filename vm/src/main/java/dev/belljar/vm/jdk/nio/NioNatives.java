package dev.belljar.vm.jdk.nio;

import java.util.List;

/** The classes of this package that hold natives. */
public final class NioNatives {
  private NioNatives() {}

  public static List<Class<?>> classes() {
    return List.of(
        UnixFileNatives.class,
        UnixAttributeNatives.class,
        FileDispatcherNatives.class,
        MappingNatives.class,
        DispatcherNatives.class,
        BufferTransfers.class,
        WatchNatives.class,
        PreferencesNatives.class);
  }
}
