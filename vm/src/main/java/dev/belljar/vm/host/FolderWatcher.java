package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Pipe;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code inotify} over the host's watch service: a pipe from which the guest reads the events. */
public final class FolderWatcher extends PipeEnds {
  /** An event is four words, of watch, mask, cookie and length of name, and then the name. */
  public static final int HEADER_SIZE = 16;

  /** Events are padded to a size that divides the guest's buffer, so none is cut in two. */
  private static final int EVENT_SIZE = 512;

  private static final int WATCHES_PER_DESCRIPTOR = 16;
  private static final int OVERFLOWED = 0x4000;
  private static final int GONE = 0x8000;
  private static final Map<WatchEvent.Kind<?>, Integer> MASKS =
      Map.of(
          StandardWatchEventKinds.ENTRY_MODIFY, 0x2,
          StandardWatchEventKinds.ENTRY_CREATE, 0x100,
          StandardWatchEventKinds.ENTRY_DELETE, 0x200);

  private final Host host;
  private final Pipe.SinkChannel sink;
  private final WatchService service;
  private final Map<WatchKey, Integer> watches = new HashMap<>();
  private int lastWatch;

  private FolderWatcher(Host host, Pipe pipe, WatchService service) {
    super(host.network(), pipe, true, false);
    this.host = host;
    this.sink = pipe.sink();
    this.service = service;
  }

  /** Returns the descriptor of a new watcher. */
  public static int open(Host host) throws PosixException {
    WatchService service = null;
    try {
      service = FileSystems.getDefault().newWatchService();
      FolderWatcher watcher = new FolderWatcher(host, PipeEnds.newPipe(), service);
      int fd = host.descriptors().add(watcher);
      var _ = host.helpers().start(watcher::forwardEvents);
      return fd;
    } catch (IOException e) {
      throw PosixException.of(e);
    } catch (PosixException e) {
      closeQuietly(service);
      throw e;
    }
  }

  /** Returns the number of the watch, which is the same if the folder is watched already. */
  public synchronized int add(Path folder, int mask) throws PosixException {
    if (watches.size() / WATCHES_PER_DESCRIPTOR >= host.access().maxOpenFiles()) {
      throw new PosixException(Errno.ENOSPC);
    }
    WatchEvent.Kind<?>[] kinds =
        MASKS.keySet().stream()
            .filter(kind -> (mask & MASKS.getOrDefault(kind, 0)) != 0)
            .toArray(WatchEvent.Kind<?>[]::new);
    try {
      WatchKey key =
          host.files()
              .query(folder, PathGuard.Need.READ, true, real -> real.register(service, kinds));
      return watches.computeIfAbsent(key, _ -> ++lastWatch);
    } catch (ClosedWatchServiceException e) {
      throw new PosixException(Errno.EBADF);
    }
  }

  public synchronized void remove(int watch) {
    for (WatchKey key : List.copyOf(watches.keySet())) {
      if (watches.remove(key, watch)) {
        key.cancel();
      }
    }
  }

  private synchronized int watchOf(WatchKey key) {
    return watches.getOrDefault(key, -1);
  }

  private boolean forwardEvents() throws IOException {
    sink.configureBlocking(true);
    try {
      while (true) {
        WatchKey key = service.take();
        int watch = watchOf(key);
        for (WatchEvent<?> event : key.pollEvents()) {
          byte[] name = event.context() instanceof Path path ? PathBytes.of(path) : new byte[0];
          send(watch, MASKS.getOrDefault(event.kind(), OVERFLOWED), name);
        }
        if (!key.reset()) {
          send(watch, GONE, new byte[0]);
          remove(watch);
        }
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      return false;
    }
  }

  private void send(int watch, int mask, byte[] name) throws IOException {
    ByteBuffer event = ByteBuffer.allocate(EVENT_SIZE).order(ByteOrder.nativeOrder());
    event.putInt(watch).putInt(mask).putInt(0).putInt(EVENT_SIZE - HEADER_SIZE);
    sink.write(event.put(name, 0, Math.min(name.length, event.remaining())).clear());
  }

  @Override
  public void close() {
    super.close();
    closeQuietly(sink);
    closeQuietly(service);
  }
}
