package dev.belljar.vm.jdk.zip;

import java.util.List;

/** The classes of this package that hold natives. */
public final class ZipNatives {
  private ZipNatives() {}

  public static List<Class<?>> classes() {
    return List.of(
        Crc32Natives.class,
        Crc32cNatives.class,
        ZipKeyNatives.class,
        Adler32Natives.class,
        InflaterNatives.class,
        CodecNatives.class,
        DeflaterNatives.class);
  }
}
