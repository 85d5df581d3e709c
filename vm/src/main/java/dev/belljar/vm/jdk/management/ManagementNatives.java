package dev.belljar.vm.jdk.management;

import java.util.List;

/** The natives of this package. */
public final class ManagementNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          VmManagementNatives.class,
          ThreadBeanNatives.class,
          MemoryBeanNatives.class,
          Notifications.class,
          OperatingSystemNatives.class,
          DiagnosticCommands.class,
          HeapDumpNatives.class,
          FlagNatives.class);

  private ManagementNatives() {}
}
