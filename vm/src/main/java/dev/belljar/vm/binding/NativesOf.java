package dev.belljar.vm.binding;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a class whose {@link Native} methods implement those of the named JDK class. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface NativesOf {
  /** Internal names. With several, each takes the methods that it declares. */
  String[] value();
}
