package dev.belljar.internal.calls;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Turns types that are too rich to cross as handles into a simple interface, their <em>wire</em>,
 * and back. The host and the guest each run their own copy of this class, so it may use only the
 * JDK.
 */
final class Adapters {
  /** Asks the wire of a source to close it, in place of a count or a position. */
  private static final int CLOSE = -1;

  static final int MAX_CHUNK = 256;
  private static final int MAX_BYTES = 64 << 10;

  private Adapters() {}

  static LongFunction<Object[]> offerIterator(Iterator<?> iterator) {
    return new Chunks(iterator, () -> {});
  }

  static Iterator<Object> acceptIterator(LongFunction<Object[]> wire) {
    return new Elements(wire);
  }

  static LongFunction<Object[]> offerStream(Stream<?> stream) {
    return new Chunks(stream.iterator(), stream::close);
  }

  static Stream<Object> acceptStream(LongFunction<Object[]> wire) {
    Spliterator<Object> elements =
        Spliterators.spliteratorUnknownSize(new Elements(wire), Spliterator.ORDERED);
    return StreamSupport.stream(elements, false)
        .onClose(
            () -> {
              var _ = wire.apply(CLOSE);
            });
  }

  /**
   * Gives the elements from a position on, and none at the end. Only the start of a chunk may get
   * across, so its elements are kept until the next position shows which did. Each chunk is twice
   * as long as that, so no more is read ahead than has been used.
   */
  private static final class Chunks implements LongFunction<Object[]> {
    private final Iterator<?> source;
    private final Runnable closer;
    private final List<Object> pending = new ArrayList<>();

    /** The position of the first pending element. */
    private long start;

    /** Kept back until the elements before it have been delivered. */
    private @Nullable RuntimeException failure;

    Chunks(Iterator<?> source, Runnable closer) {
      this.source = source;
      this.closer = closer;
    }

    @Override
    public synchronized Object[] apply(long position) {
      if (position == CLOSE) {
        closer.run();
        return new Object[0];
      }
      int delivered = Math.clamp(position - start, 0, pending.size());
      pending.subList(0, delivered).clear();
      start += delivered;
      int wanted = Math.clamp(2L * delivered, 1, MAX_CHUNK);
      try {
        while (failure == null && pending.size() < wanted && source.hasNext())
          pending.add(source.next());
      } catch (RuntimeException e) {
        failure = e;
      }
      if (failure != null && pending.isEmpty()) throw failure;
      return pending.toArray();
    }
  }

  private static final class Elements implements Iterator<Object> {
    private final LongFunction<Object[]> wire;
    private Object[] chunk = {};
    private int index;
    private long received;
    private boolean hasEnded;

    Elements(LongFunction<Object[]> wire) {
      this.wire = wire;
    }

    @Override
    public boolean hasNext() {
      if (index < chunk.length || hasEnded) return !hasEnded;
      chunk = wire.apply(received);
      index = 0;
      received += chunk.length;
      hasEnded = chunk.length == 0;
      return !hasEnded;
    }

    @Override
    public Object next() {
      if (!hasNext()) throw new NoSuchElementException();
      return chunk[index++];
    }
  }

  /** The wire gives up to so many bytes, and none at the end. */
  static IntFunction<byte[]> offerInputStream(InputStream stream) {
    return count -> {
      try {
        byte[] bytes = new byte[Math.clamp(count, 0, MAX_BYTES)];
        if (count == CLOSE) stream.close();
        return count == CLOSE ? bytes : Arrays.copyOf(bytes, Math.max(0, stream.read(bytes)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  static InputStream acceptInputStream(IntFunction<byte[]> wire) {
    return new InputStream() {
      private boolean isClosed;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) return 0;
        byte[] bytes = ask(length);
        if (bytes == null || bytes.length > length)
          throw new IOException("The other side is broken");
        System.arraycopy(bytes, 0, target, offset, bytes.length);
        return bytes.length == 0 ? -1 : bytes.length;
      }

      @Override
      public void close() throws IOException {
        if (isClosed) return;
        isClosed = true;
        ask(CLOSE);
      }

      private byte @Nullable [] ask(int count) throws IOException {
        try {
          return wire.apply(count);
        } catch (RuntimeException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    };
  }

  /** The wire takes bytes to write, none to flush, or null to close. */
  static Consumer<byte @Nullable []> offerOutputStream(OutputStream stream) {
    return bytes -> {
      try {
        if (bytes == null) stream.close();
        else if (bytes.length == 0) stream.flush();
        else stream.write(bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  static OutputStream acceptOutputStream(Consumer<byte @Nullable []> wire) {
    return new OutputStream() {
      private boolean isClosed;

      @Override
      public void write(int value) throws IOException {
        send(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int done = 0, size; done < length; done += size) {
          size = Math.min(length - done, MAX_BYTES);
          send(Arrays.copyOfRange(bytes, offset + done, offset + done + size));
        }
      }

      @Override
      public void flush() throws IOException {
        send(new byte[0]);
      }

      @Override
      public void close() throws IOException {
        if (isClosed) return;
        isClosed = true;
        send(null);
      }

      private void send(byte @Nullable [] bytes) throws IOException {
        try {
          wire.accept(bytes);
        } catch (RuntimeException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    };
  }

  /** The wire logs a message unless that is null, and tells whether the level is on. */
  static BiPredicate<System.Logger.Level, @Nullable String> offerLogger(System.Logger logger) {
    return (level, message) -> {
      // A line break would let the message pose as further entries of the log.
      if (message != null)
        logger.log(
            level, message.replaceAll("\\R", "\n\t").replaceAll("[\\p{Cntrl}&&[^\n\t]]", "?"));
      return logger.isLoggable(level);
    };
  }

  static System.Logger acceptLogger(BiPredicate<System.Logger.Level, @Nullable String> wire) {
    return loggerOn("belljar", wire);
  }

  /**
   * Returns the source of loggers that write to the wire, each with its name before the message.
   */
  static System.LoggerFinder finderOn(BiPredicate<System.Logger.Level, @Nullable String> wire) {
    Finder.WIRE.set(wire);
    return new Finder();
  }

  private static final class Finder extends System.LoggerFinder {
    /**
     * Only a guest has a finder, so this is the state of one isolate. It is static so that the
     * loggers in a snapshot write to the wire of each copy.
     */
    static final AtomicReference<BiPredicate<System.Logger.Level, @Nullable String>> WIRE =
        new AtomicReference<>();

    @Override
    public System.Logger getLogger(String name, Module module) {
      return loggerOn(
          name, (level, message) -> send(level, message == null ? null : name + ": " + message));
    }

    private static boolean send(System.Logger.Level level, @Nullable String message) {
      try {
        return Objects.requireNonNull(WIRE.get()).test(level, message);
      } catch (IllegalStateException thisCopyHasNoLogger) {
        return false;
      }
    }
  }

  private static System.Logger loggerOn(
      String name, BiPredicate<System.Logger.Level, @Nullable String> wire) {
    return new System.Logger() {
      @Override
      public String getName() {
        return name;
      }

      @Override
      public boolean isLoggable(Level level) {
        return wire.test(level, null);
      }

      @Override
      public void log(
          Level level,
          @Nullable ResourceBundle bundle,
          String message,
          @Nullable Throwable thrown) {
        String text =
            bundle != null && bundle.containsKey(message) ? bundle.getString(message) : message;
        var _ = wire.test(level, thrown == null ? String.valueOf(text) : text + ": " + thrown);
      }

      @Override
      public void log(
          Level level,
          @Nullable ResourceBundle bundle,
          String format,
          Object @Nullable ... values) {
        String text =
            bundle != null && bundle.containsKey(format) ? bundle.getString(format) : format;
        boolean isPlain = values == null || values.length == 0;
        var _ =
            wire.test(level, isPlain ? String.valueOf(text) : MessageFormat.format(text, values));
      }
    };
  }

  /** The wire of a future runs the other way: its maker is told the result. */
  static <T> BiConsumer<T, @Nullable Throwable> completerOf(CompletableFuture<T> future) {
    return (value, failure) -> {
      if (failure == null) future.complete(value);
      else future.completeExceptionally(failure);
    };
  }

  static <T> void subscribe(
      CompletionStage<T> stage, BiConsumer<@Nullable T, @Nullable Throwable> completer) {
    var _ =
        stage.whenComplete(
            (value, failure) -> {
              boolean isWrapped =
                  failure instanceof CompletionException && failure.getCause() != null;
              try {
                completer.accept(value, isWrapped ? failure.getCause() : failure);
              } catch (RuntimeException valueCannotCross) {
                completer.accept(null, valueCannotCross);
              }
            });
  }
}
