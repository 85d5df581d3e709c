package dev.belljar.junit;

import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.trial.Rig;
import dev.belljar.grading.trial.TestResult;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Replaces each call of a test with a run of the same test in an isolate. */
final class IsolateExtension implements InvocationInterceptor {
  /** JUnit finds this extension in the isolate too, where it must let the test run. */
  private static final boolean IS_INSIDE = Boolean.getBoolean(Rig.PROPERTY);

  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> call,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    proceedOnlyInside(call);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<@Nullable Void> call,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    proceedOnlyInside(call);
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> call,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    relocate(call, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<@Nullable Void> call,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    relocate(call, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<@Nullable Void> call, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    relocate(call, context);
  }

  private static void proceedOnlyInside(Invocation<@Nullable Void> call) throws Throwable {
    if (IS_INSIDE) call.proceed();
    else call.skip();
  }

  private static void relocate(Invocation<@Nullable Void> call, ExtensionContext context)
      throws Throwable {
    proceedOnlyInside(call);
    if (IS_INSIDE) return;
    TestResult result = SharedRig.shared().run(context.getUniqueId(), nearestAnnotation(context));
    System.out.print(result.stdout());
    System.err.print(result.stderr());
    if (result.verdict() == Verdict.PASSED) return;
    if (result.verdict() == Verdict.SKIPPED) throw new TestAbortedException(result.message());
    String prefix = result.verdict() == Verdict.FAILED ? "" : result.verdict() + ": ";
    throw new AssertionFailedError(
        prefix + result.message(), result.trace().isEmpty() ? null : new Trace(result.trace()));
  }

  private static InIsolate nearestAnnotation(ExtensionContext context) {
    Optional<InIsolate> own =
        AnnotationSupport.findAnnotation(context.getElement(), InIsolate.class);
    return own.orElseGet(() -> nearestAnnotation(context.getParent().orElseThrow()));
  }

  /** Shows the stack trace from the isolate as the cause of a failure. */
  private static final class Trace extends RuntimeException {
    Trace(String text) {
      super(text, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
  }
}
