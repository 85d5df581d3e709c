package dev.belljar.internal.engine;

import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Log files and watchers, which are closed with their isolate, whoever closes that. */
final class Belongings implements IsolateListener, AutoCloseable {
  private final List<Closeable> all = new ArrayList<>();

  void add(Closeable each) {
    all.add(each);
  }

  void giveTo(Isolate isolate) {
    if (!all.isEmpty()) isolate.attachment(Belongings.class, () -> this);
  }

  @Override
  public void closed() {
    close();
  }

  @Override
  public void close() {
    for (Closeable each : all) {
      try {
        each.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
