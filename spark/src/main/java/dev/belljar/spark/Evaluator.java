package dev.belljar.spark;

import dev.belljar.GuestException;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.ValueException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Calls a function for one task, and replaces its isolate when a row has ended or filled that. */
final class Evaluator implements AutoCloseable {
  /** Binding it to a class initialises that. */
  private interface NoMethods {}

  /** The function threw or passed a limit. */
  private static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message, @Nullable GuestException cause) {
      super(message, cause);
    }
  }

  private final Definition function;
  private final Stubs stubs;
  private final Class<?>[] parameters;
  private final ColumnType[] columns;

  /** Its files last only as long as it is reachable. */
  private final Parcel code;

  private @Nullable Isolate isolate;

  /** Null until the isolate has been used. */
  private @Nullable Object handle;

  Evaluator(Definition function) {
    this.function = function;
    stubs = Stubs.forHost(function.signature());
    parameters = function.signature().parameters().toArray(Class<?>[]::new);
    columns =
        function.signature().parameters().stream().map(ColumnType::of).toArray(ColumnType[]::new);
    code = function.code().value();
  }

  /** Returns one that is closed with the current task. */
  static Evaluator forTask(Definition function) {
    Evaluator evaluator = new Evaluator(function);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> evaluator.close());
    return evaluator;
  }

  /** Returns what the column gets for one row's arguments, which it converts in place. */
  @Nullable Object evaluate(@Nullable Object[] arguments) {
    if (!convert(arguments)) return asColumn(null);
    try {
      return asColumn(callForRow(arguments));
    } catch (Failure failure) {
      if (function.onFailure() == OnFailure.FAIL_QUERY) throw fatal("failed on a row", failure);
      return RowFactory.create(null, failure.getMessage());
    }
  }

  /** A row is not blamed for what earlier ones left behind, so it may get a new isolate. */
  private @Nullable Object callForRow(@Nullable Object[] arguments) {
    boolean wasUsed = handle != null;
    try {
      return call(stubs.row(), arguments);
    } catch (Failure failure) {
      if (!wasUsed || handle != null) throw failure;
      return call(stubs.row(), arguments);
    }
  }

  /** As {@link #evaluate} for each row, but in one call. Returns null if that fails. */
  @Nullable List<@Nullable Object> evaluateAll(List<@Nullable Object[]> rows) {
    int[] places = new int[rows.size()];
    int count = 0;
    for (int i = 0; i < places.length; i++) if (convert(rows.get(i))) places[count++] = i;
    Object[] arguments = new Object[1 + parameters.length];
    arguments[0] = count;
    for (int p = 0; p < parameters.length; p++) {
      Object column = arguments[1 + p] = Array.newInstance(parameters[p], count);
      VarHandle element = elementsOf(column);
      for (int i = 0; i < count; i++) element.set(column, i, rows.get(places[i])[p]);
    }
    try {
      Object results = Objects.requireNonNull(call(stubs.batch(), arguments));
      List<@Nullable Object> all =
          new ArrayList<>(Collections.nCopies(rows.size(), asColumn(null)));
      VarHandle element = elementsOf(results);
      for (int i = 0; i < count; i++) all.set(places[i], asColumn(element.get(results, i)));
      return all;
    } catch (Failure failure) {
      return null;
    }
  }

  /** {@link Array} has the same accessors, but as native methods, which are slow. */
  private static VarHandle elementsOf(Object array) {
    return MethodHandles.arrayElementVarHandle(array.getClass());
  }

  /** Returns false if a primitive is null. The result is then null too, as is usual in SQL. */
  private boolean convert(@Nullable Object[] arguments) {
    boolean isCallable = true;
    for (int i = 0; i < arguments.length; i++) {
      Object given = arguments[i];
      if (given == null) isCallable &= !parameters[i].isPrimitive();
      else if ((arguments[i] = columns[i].convert(given)) == null)
        throw new IllegalArgumentException(
            "Argument %d of %s cannot be a %s: cast it to %s"
                .formatted(
                    i + 1,
                    function.signature(),
                    given.getClass().getSimpleName(),
                    columns[i].inSpark().sql()));
    }
    return isCallable;
  }

  private @Nullable Object asColumn(@Nullable Object result) {
    if (!ColumnType.holds(result))
      throw new Failure("The result is out of the range of its column", null);
    return function.onFailure() == OnFailure.FAIL_QUERY ? result : RowFactory.create(result, null);
  }

  private @Nullable Object call(Method stub, @Nullable Object[] arguments) {
    if (handle == null) handle = open();
    try {
      return stub.invoke(handle, arguments);
    } catch (InvocationTargetException e) {
      Throwable thrown = Objects.requireNonNull(e.getCause());
      if (thrown instanceof IsolateEndedException
          || (thrown instanceof GuestException guests && guests.isOutOfMemory())) close();
      throw failureOf(thrown);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object open() {
    Limits limits = function.limits();
    // Limits that suit a row would be too short for loading the class.
    Limits forLoading =
        limits.toBuilder()
            .cpu(longer(limits.cpu(), Limits.defaults().cpu()))
            .time(longer(limits.time(), Limits.defaults().time()))
            .build();
    Settings settings =
        Settings.builder()
            .classPath(
                code.folder().resolve(Definition.STUBS), code.folder().resolve(Definition.JAR))
            .limits(forLoading)
            .stdout(OutputStream.nullOutputStream())
            .stderr(OutputStream.nullOutputStream())
            .build();
    try {
      Isolate opened = isolate = Resident.INSTANCE.engine().open(settings);
      opened.statics(NoMethods.class, function.signature().className());
      return opened.withLimits(
          opened.statics(stubs.type(), Stubs.NAME), limits.cpu(), limits.time());
    } catch (GuestException | IsolateEndedException e) {
      throw fatal("could not be loaded", failureOf(e));
    }
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  /**
   * Keeps no cause but a guest's exception. That of a crash may be a real {@code Error}, for which
   * Spark would end the executor.
   */
  private static Failure failureOf(Throwable thrown) {
    Resident.INSTANCE.checkWanted();
    String message = String.valueOf(thrown.getMessage());
    return switch (thrown) {
      case GuestException guests -> new Failure(message, guests);
      case IsolateEndedException _, ValueException _ -> new Failure(message, null);
      default -> throw new IllegalStateException(thrown);
    };
  }

  private RuntimeException fatal(String what, Failure failure) {
    return new IllegalStateException(
        function.signature() + " " + what + ": " + failure.getMessage(), failure.getCause());
  }

  @Override
  public void close() {
    if (isolate != null) isolate.close();
    isolate = null;
    handle = null;
  }
}
