package dev.belljar.internal.calls;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copiers for the types that cross through {@link Adapters}. */
final class AdaptedCopiers {
  private static final String LAZY_LOGGERS = "jdk/internal/logger/LazyLoggers";

  private AdaptedCopiers() {}

  static @Nullable Copier find(Declared type, Copiers copiers) {
    Class<?> raw = type.raw();
    Declared bytes = Declared.of(byte[].class);
    Declared wire;
    if (raw == Stream.class || raw == Iterator.class)
      wire =
          Declared.of(LongFunction.class, Declared.of(ChunkCopier.Chunk.class, type.argument(0)));
    else if (raw == InputStream.class) wire = Declared.of(IntFunction.class, bytes);
    else if (raw == OutputStream.class) wire = Declared.of(Consumer.class, bytes);
    else if (raw == System.Logger.class)
      wire =
          Declared.of(
              BiPredicate.class, Declared.of(System.Logger.Level.class), Declared.of(String.class));
    else if (raw == CompletionStage.class || raw == CompletableFuture.class)
      return new OfFuture(
          raw,
          copiers.copier(
              Declared.of(BiConsumer.class, type.argument(0), Declared.of(Throwable.class))));
    else return null;
    String name = raw.getSimpleName();
    return new ByWire(raw, copiers.copier(wire), adapter("offer" + name), adapter("accept" + name));
  }

  static boolean callsBack(Copier copier) {
    return copier instanceof ByWire;
  }

  /** Whether the receiver's value depends on the sender only until it is closed or complete. */
  static boolean hasEnd(Copier copier) {
    return (copier instanceof ByWire && copier.type() != System.Logger.class)
        || copier instanceof OfFuture;
  }

  /** Makes the guest's {@link System#getLogger} give loggers that write to the host's. */
  static Handle installFinder(Transfer transfer, Copiers copiers, System.Logger logger) {
    GuestThread thread = transfer.thread;
    Copier wire = ((ByWire) copiers.copier(Declared.of(System.Logger.class))).wire;
    Handle offered = thread.handle(transfer.toGuest(wire, Adapters.offerLogger(logger)));
    Handle finder = thread.handle(inGuest(transfer, adapter("finderOn"), offered));
    Initialization.ensure(thread, thread.jdkClass(LAZY_LOGGERS));
    Mirrors.putStatic(thread, LAZY_LOGGERS, "provider", finder.ref());
    Mirrors.putStatic(thread, "java/lang/System$LoggerFinder", "service", finder.ref());
    return finder;
  }

  private static Method adapter(String name) {
    return Arrays.stream(Adapters.class.getDeclaredMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static @Ref int inGuest(Transfer transfer, Method adapter, Object... arguments) {
    String descriptor =
        MethodType.methodType(adapter.getReturnType(), adapter.getParameterTypes())
            .descriptorString();
    VmClass adapters = transfer.bridge.adapters(transfer.thread);
    return (int)
        Calls.exact(transfer.thread, adapters.method(adapter.getName(), descriptor), arguments);
  }

  /** Gives a guest its copy of the adapters, unless its snapshot has one. */
  static VmClass install(GuestThread thread) {
    Loader boot = thread.isolate().loaders().get(Origin.BOOT_LOADER);
    try (var _ = thread.scope();
        var _ = Monitors.holding(thread, Bridge.applicationLoader(thread))) {
      for (Class<?> each : Adapters.class.getNestMembers()) {
        String name = internalName(each);
        if (ClassLoading.findInitiated(thread, boot, name) == null)
          ClassDefinition.define(
              thread, thread.handle(0), name, fileOf(each), thread.handle(0), null);
      }
    }
    VmClass adapters =
        Objects.requireNonNull(
            ClassLoading.findInitiated(thread, boot, internalName(Adapters.class)));
    Initialization.ensure(thread, adapters);
    return adapters;
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private static byte[] fileOf(Class<?> type) {
    return Refusal.unlessRejected(
        type,
        () -> {
          try (InputStream file = type.getResourceAsStream("/" + internalName(type) + ".class")) {
            return Objects.requireNonNull(file).readAllBytes();
          }
        });
  }

  private record ByWire(Class<?> type, Copier wire, Method offer, Method accept) implements Copier {
    @Override
    public List<Copier> parts() {
      return List.of(wire);
    }

    @Override
    public int toGuest(Transfer transfer, Object value) {
      Object offered = Refusal.unlessRejected(type, () -> offer.invoke(null, value));
      return inGuest(transfer, accept, transfer.thread.handle(transfer.toGuest(wire, offered)));
    }

    @Override
    public Object toHost(Transfer transfer, Handle value) {
      Object offered =
          Objects.requireNonNull(transfer.toHost(wire, inGuest(transfer, offer, value)));
      // A lazy result does the work of the call that returned it, so it keeps that call's limits.
      Object limited = transfer.bridge.withLimits(offered, transfer.limits);
      return Refusal.unlessRejected(type, () -> accept.invoke(null, limited));
    }
  }

  /** The receiver gets a future of its own, and the sender a completer for it. */
  private record OfFuture(Class<?> type, Copier completer) implements Copier {
    private static final Method COMPLETER_OF = adapter("completerOf");
    private static final Method SUBSCRIBE = adapter("subscribe");

    @Override
    public List<Copier> parts() {
      return List.of(completer);
    }

    @Override
    @SuppressWarnings("unchecked") // The completer's copier checks what is passed to it.
    public int toGuest(Transfer transfer, Object value) {
      GuestThread thread = transfer.thread;
      Handle future = Calls.construct(thread, "java/util/concurrent/CompletableFuture", "()V");
      var inGuest =
          (BiConsumer<@Nullable Object, @Nullable Throwable>)
              Objects.requireNonNull(
                  transfer.toHost(completer, inGuest(transfer, COMPLETER_OF, future)));
      // A stage that is complete calls the guest at once, which only a callback may do.
      transfer.bridge.asCallback(
          thread,
          () -> Adapters.subscribe((CompletionStage<Object>) value, despiteInterrupt(inGuest)));
      return future.ref();
    }

    /** A task that was interrupted often fails its future, and the guest must hear of that. */
    private static BiConsumer<@Nullable Object, @Nullable Throwable> despiteInterrupt(
        BiConsumer<@Nullable Object, @Nullable Throwable> completer) {
      return (value, failure) -> {
        boolean wasInterrupted = Thread.interrupted();
        try {
          completer.accept(value, failure);
        } finally {
          if (wasInterrupted) Thread.currentThread().interrupt();
        }
      };
    }

    @Override
    public CompletableFuture<Object> toHost(Transfer transfer, Handle value) {
      CompletableFuture<Object> future = transfer.bridge.newFuture(transfer.thread);
      Handle inHost =
          transfer.thread.handle(transfer.toGuest(completer, Adapters.completerOf(future)));
      inGuest(transfer, SUBSCRIBE, value, inHost);
      return future;
    }
  }
}
