package dev.belljar.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test, or each test of a class, in a fresh isolate. One that passes a limit is killed, and
 * leaves no thread behind. {@code @BeforeEach} and {@code @AfterEach} run there too, and not here.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(IsolateExtension.class)
public @interface InIsolate {
  String maxCpu() default "10s";

  String maxTime() default "30s";

  String maxHeap() default "256m";

  String maxStack() default "1m";

  /** Files and folders that it may read. It works in a private folder, so it needs whole paths. */
  String[] allowRead() default {};

  /** A folder whose contents are copied into its working folder. */
  String files() default "";
}
