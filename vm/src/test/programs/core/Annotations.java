import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Date;
import java.util.List;

/** Annotations of every element type in every position. */
public class Annotations {
  @Retention(RetentionPolicy.RUNTIME)
  @Inherited
  @interface Full {
    byte b() default -1;

    char c() default 'c';

    short s() default 2;

    int i() default 3;

    long j() default 1L << 40;

    float f() default 0.5f;

    double d() default Double.NaN;

    boolean z() default true;

    String text() default "a\"b";

    Class<?> type() default int[].class;

    Thread.State state() default Thread.State.NEW;

    Tag tag() default @Tag("inner");

    long[] numbers() default {};
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Repeatable(Tags.class)
  @interface Tag {
    String value();
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tags {
    Tag[] value();
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
  @interface Use {
    int value();
  }

  @interface Invisible {}

  @Full(
      i = 30,
      numbers = {1, 2},
      type = void.class)
  @Tag("one")
  @Tag("two")
  @Invisible
  static class Parent<@Use(1) T> extends @Use(2) Object {
    @Tag("field")
    List<@Use(3) String> @Use(4) [] field;

    @Tag("constructor")
    Parent(@Tag("argument") int value) {}

    @Full
    @Use(5)
    String method(int plain, @Tag("second") @Use(6) long marked) throws @Use(7) Exception {
      return "";
    }
  }

  static class Child extends Parent<String> {
    Child() {
      super(0);
    }
  }

  record Point(@Tag("component") @Use(8) int x) {}

  public static void main(String[] args) throws Exception {
    Full full = Child.class.getAnnotation(Full.class);
    Method[] elements = Full.class.getDeclaredMethods();
    Arrays.sort(elements, Comparator.comparing(Method::getName));
    for (Method element : elements)
      show(element.getName(), () -> new Object[] {element.invoke(full), element.getDefaultValue()});
    show("repeated", () -> Parent.class.getAnnotationsByType(Tag.class));
    show(
        "counts",
        () ->
            List.of(
                Parent.class.getAnnotations().length,
                Child.class.getAnnotations().length,
                Child.class.getDeclaredAnnotations().length));
    Method method = Parent.class.getDeclaredMethod("method", int.class, long.class);
    show(
        "equality",
        () ->
            List.of(
                full.equals(Parent.class.getAnnotation(Full.class)),
                full.equals(method.getAnnotation(Full.class)),
                full.tag().hashCode(),
                full.annotationType()));
    show(
        "method",
        () ->
            new Object[] {
              method.getParameterAnnotations(),
              method.getAnnotatedReturnType(),
              method.getAnnotatedParameterTypes(),
              method.getAnnotatedExceptionTypes()
            });
    Field field = Parent.class.getDeclaredField("field");
    show("field", () -> new Object[] {field.getAnnotations(), field.getAnnotatedType()});
    Constructor<?> constructor = Parent.class.getDeclaredConstructor(int.class);
    show(
        "constructor",
        () -> new Object[] {constructor.getAnnotations(), constructor.getParameterAnnotations()});
    show(
        "class",
        () ->
            new Object[] {
              Parent.class.getTypeParameters()[0].getAnnotations(),
              Parent.class.getAnnotatedSuperclass()
            });
    RecordComponent component = Point.class.getRecordComponents()[0];
    show(
        "record",
        () ->
            new Object[] {
              component.getAnnotations(),
              component.getAnnotatedType(),
              component.getAccessor().getAnnotations()
            });
    show(
        "in the JDK",
        () ->
            new Object[] {
              Runnable.class.getAnnotations(),
              Date.class.getMethod("getYear").isAnnotationPresent(Deprecated.class)
            });
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
