package dev.belljar.vm.jdk.io;

import java.util.List;

/** The classes of this package that hold natives. */
public final class IoNatives {
  private IoNatives() {}

  public static List<Class<?>> classes() {
    return List.of(
        FileDescriptorNatives.class,
        FileStreamNatives.class,
        FileInputStreamNatives.class,
        FileOutputStreamNatives.class,
        RandomAccessFileNatives.class,
        UnixFileSystemNatives.class,
        ImageNatives.class,
        SurroundingsNatives.class);
  }
}
