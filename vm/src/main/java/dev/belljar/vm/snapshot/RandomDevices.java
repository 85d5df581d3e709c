package dev.belljar.vm.snapshot;

import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;

/**
 * The system's sources of random bytes. The JDK keeps them open for good once it has made a {@code
 * SecureRandom}, so these are the only files that a restore opens again.
 */
final class RandomDevices {
  private static final String SOURCE = "/dev/urandom";

  /** The JDK also offers the system its seeds, which a descendant may not be granted. */
  private static final String SINK = "/dev/null";

  private RandomDevices() {}

  /** The numbers of those that are open, in ascending order; negated for one that is written to. */
  static int[] find(Host host) {
    return host.descriptors().open().entrySet().stream()
        .filter(entry -> OpenFile.isRandomDevice(entry.getValue()))
        .mapToInt(
            entry ->
                OpenFlags.writes(((OpenFile) entry.getValue()).flags())
                    ? -entry.getKey()
                    : entry.getKey())
        .toArray();
  }

  static void reopen(GuestThread thread, int[] numbers) {
    Host host = thread.isolate().host();
    try {
      for (int number : numbers) {
        int opened =
            number > 0
                ? host.files().open(GuestPath.of(SOURCE), OpenFlags.READ_ONLY, 0)
                : host.files().open(GuestPath.of(SINK), OpenFlags.WRITE_ONLY, 0);
        host.descriptors().renumber(opened, Math.abs(number));
      }
    } catch (PosixException e) {
      throw thread.raise(
          "java/io/IOException", "Could not open " + SOURCE + " again: " + e.reason());
    }
  }
}
