package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.*;
import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import java.lang.reflect.Array;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Intrinsics for the block functions of the JDK's message digests, for which processors have
 * instructions that bytecode cannot name. The guest's state is lent to a host digest of the same
 * class, which takes whole blocks straight to that function, and is then copied back.
 */
public final class DigestIntrinsics {
  private static final String PROVIDER = "sun/security/provider/";

  private enum Family {
    MD5("MD5", 64, 2),
    SHA("SHA-1", 64, 2),
    SHA2("SHA-256", 64, 2),
    SHA5("SHA-512", 128, 3);

    final String algorithm;
    final int blockSize;
    final int stateShift;
    final String className = PROVIDER + name();

    Family(String algorithm, int blockSize, int stateShift) {
      this.algorithm = algorithm;
      this.blockSize = blockSize;
      this.stateShift = stateShift;
    }
  }

  private static final List<Family> FAMILIES = List.of(Family.values());

  private static final class HostDigest {
    final MessageDigest digest;
    final Object spi;
    final long bufferedOffset;
    final Object state;
    final int stateLength;
    final long stateStart;
    final byte[] blocks = new byte[4096];
    private int guestOffset;

    HostDigest(Family family) {
      try {
        digest = MessageDigest.getInstance(family.algorithm, "SUN");
        spi =
            UNSAFE.getReference(
                digest,
                UNSAFE.objectFieldOffset(
                    Class.forName("java.security.MessageDigest$Delegate"), "digestSpi"));
        state =
            UNSAFE.getReference(
                spi,
                UNSAFE.objectFieldOffset(
                    Class.forName(family.className.replace('/', '.')), "state"));
        bufferedOffset =
            UNSAFE.objectFieldOffset(Class.forName("sun.security.provider.DigestBase"), "bufOfs");
        stateLength = Array.getLength(state);
        stateStart = UNSAFE.arrayBaseOffset(state.getClass());
      } catch (GeneralSecurityException | ClassNotFoundException e) {
        throw new IllegalStateException("The host lacks " + family.algorithm, e);
      }
    }

    /**
     * A digest may hold its last block back until more input comes. So this feeds it one byte, and
     * then drops that byte.
     */
    void finishBlocks() {
      digest.update(blocks, 0, 1);
      UNSAFE.putInt(spi, bufferedOffset, 0);
    }

    /** The offset is the same in every engine, since they all lay out one image alike. */
    int offsetOfState(ThreadContext thread, Family family) {
      if (guestOffset == 0)
        guestOffset = ((GuestThread) thread).jdkClass(family.className).field("state").offset();
      return guestOffset;
    }
  }

  private static final ThreadLocal<@Nullable HostDigest[]> HOST_DIGESTS =
      ThreadLocal.withInitial(() -> new HostDigest[FAMILIES.size()]);

  private DigestIntrinsics() {}

  /**
   * Returns the offset past the last block; {@code last} is the greatest at which one may start.
   */
  public static long compressAll(
      ThreadContext thread, @Ref int digest, @Ref int bytes, int from, int last) {
    for (VmClass type = thread.classOf(digest);
        type != null && type.isOfImage();
        type = type.superclass()) {
      for (Family family : FAMILIES) {
        if (!type.name().equals(family.className)) continue;
        long size = ((long) last - from) / family.blockSize * family.blockSize + family.blockSize;
        return last >= from
                && size <= MAX_BYTES
                && compress(thread, family, digest, bytes, from, (int) size)
            ? from + size
            : DECLINED;
      }
    }
    return DECLINED;
  }

  public static long md5(ThreadContext thread, @Ref int digest, @Ref int bytes, int from) {
    return compressOne(thread, Family.MD5, digest, bytes, from);
  }

  public static long sha1(ThreadContext thread, @Ref int digest, @Ref int bytes, int from) {
    return compressOne(thread, Family.SHA, digest, bytes, from);
  }

  public static long sha256(ThreadContext thread, @Ref int digest, @Ref int bytes, int from) {
    return compressOne(thread, Family.SHA2, digest, bytes, from);
  }

  public static long sha512(ThreadContext thread, @Ref int digest, @Ref int bytes, int from) {
    return compressOne(thread, Family.SHA5, digest, bytes, from);
  }

  private static long compressOne(
      ThreadContext thread, Family family, @Ref int digest, @Ref int bytes, int from) {
    return compress(thread, family, digest, bytes, from, family.blockSize) ? 0 : DECLINED;
  }

  private static boolean compress(
      ThreadContext thread, Family family, @Ref int digest, @Ref int bytes, int from, int size) {
    @Nullable HostDigest[] digests = HOST_DIGESTS.get();
    HostDigest host = digests[family.ordinal()];
    if (host == null) digests[family.ordinal()] = host = new HostDigest(family);
    int stateArray =
        UNSAFE.getInt(null, thread.pointer(digest) + host.offsetOfState(thread, family));
    long state = range(thread, stateArray, 0, host.stateLength, family.stateShift);
    long input = range(thread, bytes, from, size, 0);
    if (state == 0 || input == 0) return false;
    Prices.spendOnBytes(thread, size);

    UNSAFE.copyMemory(
        null, state, host.state, host.stateStart, (long) host.stateLength << family.stateShift);
    for (int done = 0; done < size; done += host.blocks.length) {
      int count = Math.min(host.blocks.length, size - done);
      UNSAFE.copyMemory(null, input + done, host.blocks, Unsafe.ARRAY_BYTE_BASE_OFFSET, count);
      host.digest.update(host.blocks, 0, count);
    }
    host.finishBlocks();
    UNSAFE.copyMemory(
        host.state, host.stateStart, null, state, (long) host.stateLength << family.stateShift);
    return true;
  }
}
