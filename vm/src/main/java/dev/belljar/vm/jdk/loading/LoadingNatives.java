package dev.belljar.vm.jdk.loading;

import java.util.List;

/** Lists this package's natives. */
public final class LoadingNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          ClassLoaderNatives.class,
          PackageNatives.class,
          ClassLookupNatives.class,
          BootLoaderNatives.class,
          ModuleNatives.class,
          InstrumentationNatives.class,
          AttachNatives.class,
          NativeLibrariesNatives.class);

  private LoadingNatives() {}
}
