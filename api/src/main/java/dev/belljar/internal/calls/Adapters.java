package dev.belljar.internal.calls;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Turns types that are too rich to cross as handles into a simple interface, their <em>wire</em>,
 * and back. The host and the guest each run their own copy of this class, so it may use only the
 * JDK.
 */
final class Adapters {
  /** Asks the wire of a source to close it, in place of a count. */
  private static final int CLOSE = 0;

  private static final int MAX_CHUNK = 256;
  private static final int MAX_BYTES = 64 << 10;

  private Adapters() {}

  static <T> IntFunction<List<T>> offerIterator(Iterator<T> iterator) {
    return new Chunks<>(iterator, () -> {});
  }

  static <T> Iterator<T> acceptIterator(IntFunction<List<T>> wire) {
    return new Elements<>(wire);
  }

  static <T> IntFunction<List<T>> offerStream(Stream<T> stream) {
    return new Chunks<>(stream.iterator(), stream::close);
  }

  static <T> Stream<T> acceptStream(IntFunction<List<T>> wire) {
    Spliterator<T> elements =
        Spliterators.spliteratorUnknownSize(new Elements<>(wire), Spliterator.ORDERED);
    return StreamSupport.stream(elements, false)
        .onClose(
            () -> {
              var _ = wire.apply(CLOSE);
            });
  }

  /** Gives up to so many elements, and none at the end. */
  private static final class Chunks<T> implements IntFunction<List<T>> {
    private final Iterator<T> source;
    private final Runnable closer;

    /** Kept back until the elements before it have been delivered. */
    private @Nullable RuntimeException failure;

    Chunks(Iterator<T> source, Runnable closer) {
      this.source = source;
      this.closer = closer;
    }

    @Override
    public synchronized List<T> apply(int count) {
      List<T> chunk = new ArrayList<>();
      if (count == CLOSE) {
        closer.run();
        return chunk;
      }
      try {
        while (failure == null && chunk.size() < Math.min(count, MAX_CHUNK) && source.hasNext())
          chunk.add(source.next());
      } catch (RuntimeException e) {
        failure = e;
      }
      if (failure != null && chunk.isEmpty()) throw failure;
      return chunk;
    }
  }

  /**
   * Chunks start at one element and double, so at most as many are read ahead as have been used.
   */
  private static final class Elements<T> implements Iterator<T> {
    private final IntFunction<List<T>> wire;
    private Iterator<T> chunk = Collections.emptyIterator();
    private int nextCount = 1;
    private boolean hasEnded;

    Elements(IntFunction<List<T>> wire) {
      this.wire = wire;
    }

    @Override
    public boolean hasNext() {
      if (chunk.hasNext() || hasEnded) return !hasEnded;
      chunk = wire.apply(nextCount).iterator();
      nextCount = Math.min(2 * nextCount, MAX_CHUNK);
      hasEnded = !chunk.hasNext();
      return !hasEnded;
    }

    @Override
    public T next() {
      if (!hasNext()) throw new NoSuchElementException();
      return chunk.next();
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
    return new System.Logger() {
      @Override
      public String getName() {
        return "belljar";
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
