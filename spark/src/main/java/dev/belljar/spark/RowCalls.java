package dev.belljar.spark;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Answers Spark's calls of a scalar function. Each task deserialises a copy of its own. */
final class RowCalls implements InvocationHandler, Serializable {
  private static final long serialVersionUID = 1;

  private final Definition function;
  private transient @Nullable Evaluator evaluator;

  private RowCalls(Definition function) {
    this.function = function;
  }

  /** Spark has an interface for each number of parameters, and one proxy serves them all. */
  static UserDefinedFunction asFunction(Definition function) {
    int count = function.signature().parameters().size();
    try {
      Class<?> type = Class.forName(UDF0.class.getPackageName() + ".UDF" + count);
      Object proxy =
          Proxy.newProxyInstance(
              type.getClassLoader(), new Class<?>[] {type}, new RowCalls(function));
      Method udf = functions.class.getMethod("udf", type, DataType.class);
      return ((UserDefinedFunction) udf.invoke(null, proxy, function.resultType()))
          .withName(function.name());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of Spark is not supported", e);
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws ReflectiveOperationException {
    if (method.getDeclaringClass() == Object.class) return method.invoke(this, given);
    @Nullable Object[] arguments = given == null ? new Object[0] : given;
    if (evaluator == null) {
      // The driver's optimiser evaluates functions of literal rows itself, outside any task.
      if (TaskContext.get() == null) {
        try (Evaluator once = new Evaluator(function)) {
          return once.evaluate(arguments);
        }
      }
      evaluator = Evaluator.forTask(function);
    }
    return evaluator.evaluate(arguments);
  }
}
