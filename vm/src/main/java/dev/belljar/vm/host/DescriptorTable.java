package dev.belljar.vm.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The numbers by which one guest names what it has open. They mean nothing to the host's system.
 */
public final class DescriptorTable {
  private static final int STANDARD_STREAMS = 3;

  private final int limit;
  private final List<@Nullable Descriptor> slots = new ArrayList<>();
  private int lowestFree = STANDARD_STREAMS;
  private boolean closed;

  DescriptorTable(int limit, Descriptor stdin, Descriptor stdout, Descriptor stderr) {
    this.limit = limit;
    put(0, stdin);
    put(1, stdout);
    put(2, stderr);
  }

  public synchronized Descriptor get(int fd) throws PosixException {
    Descriptor descriptor = fd >= 0 && fd < slots.size() ? slots.get(fd) : null;
    if (descriptor == null) {
      throw new PosixException(Errno.EBADF);
    }
    return descriptor;
  }

  /** Looks up a descriptor that must be of one kind, and fails with the given errno otherwise. */
  public <T> T get(int fd, Class<T> kind, Errno otherwise) throws PosixException {
    Descriptor descriptor = get(fd);
    if (!kind.isInstance(descriptor)) {
      throw new PosixException(otherwise);
    }
    return kind.cast(descriptor);
  }

  /** Gives a new descriptor the lowest free number, or closes it if there is none. */
  public int add(Descriptor descriptor) throws PosixException {
    try {
      return assign(descriptor);
    } catch (PosixException e) {
      descriptor.close();
      throw e;
    }
  }

  public synchronized int duplicate(int fd) throws PosixException {
    return assign(get(fd));
  }

  /** Makes {@code target}, which is open, refer to the same thing as {@code source}. */
  public void duplicate(int source, int target) throws PosixException {
    Descriptor replaced;
    synchronized (this) {
      replaced = get(target);
      put(target, get(source));
    }
    release(replaced);
  }

  /** Moves a descriptor to a number that is free, or that it has already. */
  public synchronized void renumber(int from, int to) throws PosixException {
    if (from == to) {
      return;
    }
    put(to, get(from));
    close(from);
  }

  public void close(int fd) throws PosixException {
    Descriptor descriptor;
    synchronized (this) {
      descriptor = get(fd);
      slots.set(fd, null);
      // The first three numbers are never reused, lest a stray print land in some other file.
      if (fd >= STANDARD_STREAMS) {
        lowestFree = Math.min(lowestFree, fd);
      }
    }
    release(descriptor);
  }

  /** Everything that is open, by number. */
  public synchronized Map<Integer, Descriptor> open() {
    Map<Integer, Descriptor> open = new LinkedHashMap<>();
    for (int fd = 0; fd < slots.size(); fd++) {
      Descriptor descriptor = slots.get(fd);
      if (descriptor != null) {
        open.put(fd, descriptor);
      }
    }
    return open;
  }

  /** Closes everything, and whatever is added from now on. */
  void closeAll() {
    Map<Integer, Descriptor> open;
    synchronized (this) {
      closed = true;
      open = open();
      slots.clear();
    }
    for (Descriptor descriptor : open.values()) {
      descriptor.close();
    }
  }

  synchronized void put(int fd, Descriptor descriptor) {
    while (slots.size() <= fd) {
      slots.add(null);
    }
    slots.set(fd, descriptor);
    descriptor.references++;
  }

  private synchronized int assign(Descriptor descriptor) throws PosixException {
    if (closed) {
      throw new PosixException(Errno.ECANCELED);
    }
    while (lowestFree < slots.size() && slots.get(lowestFree) != null) {
      lowestFree++;
    }
    if (lowestFree - STANDARD_STREAMS >= limit) {
      throw PosixException.refused(Errno.EMFILE, "the isolate's limit is " + limit);
    }
    put(lowestFree, descriptor);
    return lowestFree++;
  }

  private void release(Descriptor descriptor) {
    boolean last;
    synchronized (this) {
      last = --descriptor.references == 0;
    }
    if (last) {
      descriptor.close();
    }
  }
}
