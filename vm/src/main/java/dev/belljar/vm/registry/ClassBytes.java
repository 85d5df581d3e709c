package dev.belljar.vm.registry;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A class file as a key. It is comparable, so that colliding hashes cannot slow a map down. */
public final class ClassBytes implements Comparable<ClassBytes> {
  private final byte[] bytes;
  private final int hash;

  /** The array must not change any more. */
  public ClassBytes(byte[] bytes) {
    this.bytes = bytes;
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    hash = (int) checksum.getValue();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClassBytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public int compareTo(ClassBytes other) {
    return Arrays.compare(bytes, other.bytes);
  }
}
