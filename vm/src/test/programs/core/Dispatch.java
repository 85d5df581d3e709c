// stress: 500

import java.util.Arrays;
import java.util.List;

/** Method selection: overriding, bridges, default methods, super calls and nestmates. */
public class Dispatch {
  interface Named {
    default String name() {
      return "Named" + secret();
    }

    private String secret() {
      return "!";
    }

    static String kind() {
      return "static";
    }
  }

  interface Left extends Named {
    @Override
    default String name() {
      return "Left>" + Named.super.name();
    }
  }

  interface Right extends Named {}

  interface Other {
    default String name() {
      return "Other";
    }
  }

  interface Again extends Left {
    @Override
    String name();
  }

  static class Diamond implements Right, Left {}

  static class Both implements Left, Other {
    @Override
    public String name() {
      return Left.super.name() + "+" + Other.super.name();
    }
  }

  static class Unrelated {
    public String name() {
      return "class wins";
    }
  }

  static class Inherits extends Unrelated implements Left {}

  abstract static class Miranda implements Again {
    String twice() {
      return name() + name();
    }
  }

  static class Concrete extends Miranda {
    @Override
    public String name() {
      return "Concrete";
    }
  }

  static class Animal {
    final String early = sound();

    String sound() {
      return "...";
    }

    Object self() {
      return "Animal";
    }

    private String own() {
      return "private in Animal";
    }

    static String family() {
      return "Animal";
    }
  }

  static class Dog extends Animal {
    String bark = "woof";

    @Override
    String sound() {
      return bark + super.sound();
    }

    @Override
    String self() {
      return "Dog";
    }

    String own() {
      return "own in Dog";
    }

    static String family() {
      return "Dog";
    }
  }

  static class Terrier extends Dog {}

  static class Puppy extends Terrier {
    @Override
    String sound() {
      return "small " + super.sound();
    }
  }

  private int hidden = 3;

  private Dispatch() {}

  class Inner {
    private int more = 4;

    class Innermost {
      int sum() {
        return hidden++ + more;
      }
    }
  }

  static String many(
      byte a,
      long b,
      float c,
      Object d,
      double e,
      char f,
      short g,
      boolean h,
      long i,
      int j,
      double k,
      Object l,
      float m,
      long n) {
    return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n).toString();
  }

  static native void unbound(int value);

  public static void main(String[] args) {
    for (Named named :
        List.of(
            new Named() {},
            new Diamond(),
            new Both(),
            new Inherits(),
            new Concrete(),
            (Again) () -> "lambda")) System.out.println(named.name());
    show(
        "through a class",
        () -> List.of(new Diamond().name(), new Concrete().twice(), Named.kind()));
    for (Animal animal : List.of(new Animal(), new Dog(), new Terrier(), new Puppy()))
      show("animal", () -> List.of(animal.early, animal.sound(), animal.self(), animal.own()));
    show("static", Puppy::family);
    show(
        "object methods through an interface",
        () -> {
          Comparable<String> text = "abc";
          return List.of(text.hashCode(), text.toString(), text.getClass(), text.equals("abc"));
        });
    show(
        "object methods of an array",
        () ->
            List.of(
                args.equals(args),
                args.hashCode() == System.identityHashCode(args),
                args.getClass()));
    Dispatch outer = new Dispatch();
    show(
        "nestmates",
        () ->
            List.of(
                outer.new Inner().new Innermost().sum(),
                outer.hidden,
                Inner.Innermost.class.getNestHost(),
                Dog.class.isNestmateOf(Inner.class)));
    show(
        "arguments",
        () ->
            many(
                (byte) -1,
                1L << 40,
                2.5f,
                "d",
                -0.0,
                'f',
                (short) -7,
                true,
                -9,
                10,
                11.5,
                null,
                13f,
                Long.MIN_VALUE));
    show(
        "unbound native",
        () -> {
          unbound(1);
          return null;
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
