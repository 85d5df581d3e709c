package dev.belljar.internal.calls;

import dev.belljar.vm.runtime.Isolate;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A call's hold on an isolate of a pool. It lasts while the call's result needs the guest. */
public final class Lease {
  private final Isolate isolate;
  private final Predicate<Throwable> showsFullHeap;
  private final Consumer<Lease> onEnd;
  private final AtomicBoolean isOver = new AtomicBoolean();
  private volatile boolean hasReturned;
  private volatile long lastUse;

  public Lease(Isolate isolate, Predicate<Throwable> showsFullHeap, Consumer<Lease> onEnd) {
    this.isolate = isolate;
    this.showsFullHeap = showsFullHeap;
    this.onEnd = onEnd;
  }

  /** Returns what the caller gets for a result. The lease ends when that is finished. */
  @SuppressWarnings("FutureReturnValueIgnored") // The pool's proxy casts it to the declared type.
  public @Nullable Object keepFor(Class<?> type, @Nullable Object result) {
    noteUse();
    hasReturned = true;
    if (result != null) {
      if (type == Stream.class) return keepFor((Stream<?>) result);
      if (type == Iterator.class) return new Elements((Iterator<?>) result, () -> {});
      if (type == InputStream.class) return keepFor((InputStream) result);
      if (type == OutputStream.class) return keepFor((OutputStream) result);
      if (type == CompletionStage.class || type == CompletableFuture.class)
        return keepFor((CompletableFuture<?>) result);
    }
    end(null);
    return result;
  }

  /** An isolate whose heap has filled is ended too, since its later calls would get the blame. */
  public void end(@Nullable Throwable failure) {
    if (failure != null && showsFullHeap.test(failure)) revoke("its heap was full");
    else if (!isOver.getAndSet(true)) onEnd.accept(this);
  }

  /** Takes the isolate from a result that nobody has used for so long, or that cannot go on. */
  public void revokeIfIdle(Duration limit) {
    if (hasReturned
        && (isolate.hasEnded()
            || Duration.ofNanos(System.nanoTime() - lastUse).compareTo(limit) > 0))
      revoke("other calls waited, and its result was unfinished and idle for Limits.time");
  }

  private void revoke(String reason) {
    if (isOver.getAndSet(true)) return;
    isolate.kill(reason);
    onEnd.accept(this);
  }

  private void noteUse() {
    lastUse = System.nanoTime();
  }

  /**
   * What depends on the future may call the pool, so it runs after the lease and off the guest's
   * threads.
   */
  private CompletableFuture<?> keepFor(CompletableFuture<?> guests) {
    if (guests.isDone()) {
      end(guests.isCompletedExceptionally() ? guests.exceptionNow() : null);
      return guests;
    }
    CompletableFuture<@Nullable Object> callers = new CompletableFuture<>();
    var _ = callers.whenComplete((_, _) -> revoke("its future was cancelled"));
    var _ =
        guests.whenCompleteAsync(
            (value, failure) -> {
              end(failure);
              if (failure == null) callers.complete(value);
              else callers.completeExceptionally(failure);
            },
            Thread::startVirtualThread);
    return callers;
  }

  private Stream<?> keepFor(Stream<?> stream) {
    Elements elements = new Elements(stream.iterator(), stream::close);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(elements, Spliterator.ORDERED), false)
        .onClose(elements::close);
  }

  private final class Elements implements Iterator<Object> {
    private final Iterator<?> source;
    private final Runnable closer;

    Elements(Iterator<?> source, Runnable closer) {
      this.source = source;
      this.closer = closer;
    }

    @Override
    public boolean hasNext() {
      noteUse();
      try {
        if (source.hasNext()) return true;
      } catch (RuntimeException failure) {
        end(failure);
        throw failure;
      }
      close();
      return false;
    }

    @Override
    public Object next() {
      if (!hasNext()) throw new NoSuchElementException();
      return source.next();
    }

    void close() {
      try {
        if (!isOver.get()) closer.run();
      } finally {
        end(null);
      }
    }
  }

  private InputStream keepFor(InputStream stream) {
    return new FilterInputStream(stream) {
      @Override
      public int read() throws IOException {
        noteUse();
        return in.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        noteUse();
        return in.read(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        closeAndEnd(in);
      }
    };
  }

  private OutputStream keepFor(OutputStream stream) {
    return new FilterOutputStream(stream) {
      @Override
      public void write(int value) throws IOException {
        noteUse();
        out.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        noteUse();
        out.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        closeAndEnd(out);
      }
    };
  }

  private void closeAndEnd(Closeable stream) throws IOException {
    try {
      stream.close();
    } finally {
      end(null);
    }
  }
}
