package dev.belljar.spark;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a partition, each with a function's result. A batch has the limits of one row, so
 * batches grow only while they are brief. If one fails, its rows are tried one by one.
 */
final class Batches implements Iterator<Row> {
  private static final int LARGEST = 1024;
  private static final long BRIEF_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final Evaluator evaluator;
  private final int[] columns;
  private final Iterator<Row> source;
  private final List<Row> rows = new ArrayList<>();
  private final List<@Nullable Object[]> arguments = new ArrayList<>();

  /** Null if the batch has failed. */
  private @Nullable List<@Nullable Object> results;

  private int index;
  private int size = 1;

  /**
   * @param columns where a row has the function's arguments
   */
  Batches(Definition function, int[] columns, Iterator<Row> source) {
    this.evaluator = Evaluator.forTask(function);
    this.columns = columns;
    this.source = source;
  }

  @Override
  public boolean hasNext() {
    return index < rows.size() || source.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) throw new NoSuchElementException();
    if (index == rows.size()) readBatch();
    Row row = rows.get(index);
    @Nullable Object[] wider = new Object[row.length() + 1];
    for (int i = 0; i < row.length(); i++) wider[i] = row.get(i);
    wider[row.length()] =
        results != null ? results.get(index) : evaluator.evaluate(arguments.get(index));
    index++;
    return RowFactory.create(wider);
  }

  private void readBatch() {
    rows.clear();
    arguments.clear();
    index = 0;
    while (rows.size() < size && source.hasNext()) {
      Row row = source.next();
      @Nullable Object[] values = new Object[columns.length];
      for (int i = 0; i < values.length; i++) values[i] = row.get(columns[i]);
      rows.add(row);
      arguments.add(values);
    }
    long start = System.nanoTime();
    results = evaluator.evaluateAll(arguments);
    boolean grows = results != null && System.nanoTime() - start < BRIEF_NANOS;
    size = Math.clamp(grows ? 2L * size : size / 2, 1, LARGEST);
  }
}
