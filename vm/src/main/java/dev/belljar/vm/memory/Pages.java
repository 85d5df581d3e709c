package dev.belljar.vm.memory;

import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;

/**
 * The calls that manage address space. Pointers and lengths are multiples of {@link #SIZE}.
 *
 * <p>Invariant: every page of a block is mapped for reading and writing, at every moment. A guest
 * can aim a store anywhere in its block, and the host does not survive a protection fault.
 */
public final class Pages {
  public static final int SIZE = Raw.UNSAFE.pageSize();

  private static final int READ = 1;
  private static final int READ_WRITE = 3;
  private static final int MAP_SHARED = 0x1;
  private static final int MAP_PRIVATE = 0x2;
  private static final int MAP_FIXED = 0x10;
  private static final int MAP_ANONYMOUS = 0x20;
  private static final int MAP_NORESERVE = 0x4000;
  private static final int ZEROS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  private static final int MREMAP_TO_FIXED = 3;
  private static final int MS_SYNC = 4;
  private static final int MADV_WILLNEED = 3;
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_NOHUGEPAGE = 15;

  private Pages() {}

  public static long roundDown(long size) {
    return size & -SIZE;
  }

  public static long roundUp(long size) {
    return roundDown(size + SIZE - 1);
  }

  /**
   * Zeros that take memory only where they are written, one small page at a time.
   *
   * @param writable how many of the bytes, from the start, may be written
   */
  public static long reserve(long writable, long length) throws PosixException {
    long pointer = Libc.MMAP.call(0, length, READ, ZEROS, -1, 0);
    try {
      Libc.MMAP.call(pointer, writable, READ_WRITE, ZEROS | MAP_FIXED, -1, 0);
    } catch (PosixException e) {
      unmap(pointer, length);
      throw e;
    }
    Libc.MADVISE.callQuietly(pointer, writable, MADV_NOHUGEPAGE);
    return pointer;
  }

  public static void unmap(long pointer, long length) {
    Libc.MUNMAP.callSurely(pointer, length);
  }

  /** Lays a copy-on-write view of one of our own files over pages that no guest has yet. */
  static void overlay(long pointer, long length, int fd, long position) throws PosixException {
    Libc.MMAP.call(
        pointer, length, READ_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd, position);
  }

  /**
   * Lays a guest's file over pages of its block. A private mapping sees the file's changes until it
   * is written to, so it also serves as the read-only kind.
   */
  public static void mapFile(long pointer, long length, int fd, long position, boolean shared)
      throws PosixException {
    // A fixed mapping that fails may leave a hole. So the file is mapped elsewhere, and moved.
    int flags = shared ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE;
    long elsewhere = Libc.MMAP.call(0, length, READ_WRITE, flags, fd, position);
    try {
      Libc.MREMAP.call(elsewhere, length, length, MREMAP_TO_FIXED, pointer);
    } catch (PosixException e) {
      Libc.MUNMAP.callQuietly(elsewhere, length);
      throw e;
    }
  }

  /** Puts zeros in the place of a mapped file. */
  public static void unmapFile(long pointer, long length) throws PosixException {
    Libc.MMAP.call(pointer, length, READ_WRITE, ZEROS | MAP_FIXED, -1, 0);
  }

  /** Waits until the stores to a mapped file have reached its device. */
  public static void force(long pointer, long length) throws PosixException {
    Libc.MSYNC.call(pointer, length, MS_SYNC);
  }

  public static void load(long pointer, long length) throws PosixException {
    Libc.MADVISE.call(pointer, length, MADV_WILLNEED);
  }

  public static boolean areLoaded(long pointer, long length) throws PosixException {
    byte[] states = new byte[(int) (length / SIZE)];
    Libc.MINCORE.call(pointer, length, states);
    for (byte state : states) if ((state & 1) == 0) return false;
    return true;
  }

  /** Gives memory back to the system. Anonymous pages then read as zeros. */
  public static void release(long pointer, long length) {
    Libc.MADVISE.callSurely(pointer, length, MADV_DONTNEED);
  }

  /** Asks for huge pages, which spare a large heap most of its page faults and TLB misses. */
  public static void preferHuge(long pointer, long length) {
    Libc.MADVISE.callQuietly(pointer, length, MADV_HUGEPAGE);
  }
}
