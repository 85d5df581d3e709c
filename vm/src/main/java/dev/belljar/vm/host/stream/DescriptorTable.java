package dev.belljar.vm.host.stream;

import dev.belljar.vm.host.grant.Tally;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The numbers by which one guest names what it has open. They mean nothing to the host's system.
 */
public final class DescriptorTable {
  public static final int STANDARD_STREAMS = 3;

  /** Makes a descriptor, and may block. */
  public interface Opener {
    Descriptor open() throws PosixException;
  }

  private final Tally tally;
  private final List<@Nullable Descriptor> slots = new ArrayList<>();
  private int lowestFree = STANDARD_STREAMS;
  private boolean closed;

  public DescriptorTable(int limit, List<Descriptor> standardStreams) {
    tally = new Tally("open files (Limits.openFiles or --max-open-files)", limit, Errno.EMFILE);
    slots.addAll(standardStreams);
  }

  /** Makes the caller a user of the descriptor, until it closes it. */
  public synchronized Descriptor use(int fd) throws PosixException {
    Descriptor descriptor = fd >= 0 && fd < slots.size() ? slots.get(fd) : null;
    if (descriptor == null || !descriptor.tryRetain()) throw new PosixException(Errno.EBADF);
    return descriptor;
  }

  /**
   * Gives a new descriptor the lowest free number. The limit is checked first, since opening a file
   * may create or truncate it.
   */
  public int add(Opener opener) throws PosixException {
    tally.take();
    boolean added = false;
    try {
      Descriptor descriptor = opener.open();
      int fd = assign(descriptor);
      added = fd >= 0;
      if (added) return fd;
      descriptor.closeQuietly();
      throw new PosixException(Errno.ECANCELED);
    } finally {
      if (!added) tally.giveBack(1);
    }
  }

  /** Numbers both ends of a pipe, or neither. */
  public int[] addPipe(BlockingCalls calls, boolean blocking) throws PosixException {
    List<SystemDescriptor> ends = SystemDescriptor.pipe(calls);
    try (SystemDescriptor source = ends.get(0);
        SystemDescriptor sink = ends.get(1)) {
      source.setBlocking(blocking);
      sink.setBlocking(blocking);
      int reading = share(source);
      try {
        return new int[] {reading, share(sink)};
      } catch (PosixException e) {
        close(reading);
        throw e;
      }
    }
  }

  /** Gives a number to a descriptor that the caller uses, and still has to close. */
  public int share(Descriptor descriptor) throws PosixException {
    return add(
        () -> {
          if (!descriptor.tryRetain()) throw new PosixException(Errno.EBADF);
          return descriptor;
        });
  }

  public int duplicate(int fd) throws PosixException {
    return add(() -> use(fd));
  }

  /** Makes {@code target} refer to the same thing as {@code source}, as {@code dup2} does. */
  public void duplicate(int source, int target) throws PosixException {
    Descriptor replaced;
    synchronized (this) {
      use(target).close();
      replaced = slots.set(target, use(source));
    }
    Objects.requireNonNull(replaced).close();
  }

  /** Moves a descriptor to a number that is free, or that it has already. */
  public synchronized void renumber(int from, int to) {
    while (slots.size() <= to) slots.add(null);
    Collections.swap(slots, from, to);
    lowestFree = STANDARD_STREAMS;
  }

  public void close(int fd) throws PosixException {
    Descriptor descriptor;
    synchronized (this) {
      descriptor = use(fd);
      descriptor.close();
      slots.set(fd, null);
      // The first three numbers are never reused, lest a stray print land in some other file.
      if (fd >= STANDARD_STREAMS) {
        lowestFree = Math.min(lowestFree, fd);
        tally.giveBack(1);
      }
    }
    descriptor.close();
  }

  /** Everything that is open, by number. The caller is no user of them. */
  public synchronized Map<Integer, Descriptor> open() {
    Map<Integer, Descriptor> open = new LinkedHashMap<>();
    for (int fd = 0; fd < slots.size(); fd++) {
      Descriptor descriptor = slots.get(fd);
      if (descriptor != null) open.put(fd, descriptor);
    }
    return open;
  }

  /** Closes everything, and whatever is added from now on. */
  public void closeAll() {
    Map<Integer, Descriptor> open;
    synchronized (this) {
      closed = true;
      open = open();
      slots.clear();
    }
    for (Descriptor descriptor : open.values()) descriptor.closeQuietly();
  }

  /** Returns -1 if the table is closed. */
  private synchronized int assign(Descriptor descriptor) {
    if (closed) return -1;
    while (lowestFree < slots.size() && slots.get(lowestFree) != null) lowestFree++;
    if (lowestFree == slots.size()) slots.add(null);
    slots.set(lowestFree, descriptor);
    return lowestFree++;
  }
}
