package dev.belljar.vm.snapshot;

import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import java.nio.file.Path;
import java.util.Set;

/**
 * The system's sources of random bytes. The JDK keeps them open for good once it has made a {@code
 * SecureRandom}, so these are the only files that a restore opens again.
 */
final class RandomDevices {
  private static final Path SOURCE = Path.of("/dev/urandom");
  private static final Set<Path> ALL = Set.of(SOURCE, Path.of("/dev/random"));

  /** The JDK also offers the system its seeds, which a descendant may not be granted. */
  private static final Path SINK = Path.of("/dev/null");

  private RandomDevices() {}

  static boolean includes(Descriptor descriptor) {
    return descriptor instanceof OpenFile file && ALL.contains(file.path());
  }

  /** The numbers of those that are open, in ascending order; negated for one that is written to. */
  static int[] find(Host host) {
    return host.descriptors().open().entrySet().stream()
        .filter(entry -> includes(entry.getValue()))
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
                ? host.files().open(SOURCE, OpenFlags.READ_ONLY, 0)
                : host.files().open(SINK, OpenFlags.WRITE_ONLY, 0);
        host.descriptors().renumber(opened, Math.abs(number));
      }
    } catch (PosixException e) {
      throw thread.raise(
          "java/io/IOException", "Could not open " + SOURCE + " again: " + e.reason());
    }
  }
}
