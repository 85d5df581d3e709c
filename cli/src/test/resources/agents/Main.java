package demo;

import java.util.stream.IntStream;

/** What the agents are tried on. It leaves some branches and a method unused. */
public class Main {
  static class Spared {
    static String word() {
      return "plain";
    }
  }

  static class Ruined {}

  interface Collatz {
    static int steps(int start) {
      int steps = 0;
      for (long n = start; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) steps++;
      return steps < 0 ? unused() : steps;
    }

    static int unused() {
      throw new AssertionError();
    }
  }

  static class Nameless extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  public static void main(String[] args) throws Exception {
    System.out.println("plain");
    System.out.println(Spared.word());
    try {
      new Ruined();
    } catch (ClassFormatError e) {
      System.out.println("ruined");
    }
    System.out.println(IntStream.range(1, 20_000).map(n -> Collatz.steps(n)).max());
    byte[] bytes = Main.class.getResourceAsStream("Main$Spared.class").readAllBytes();
    System.out.println(new Nameless().define(bytes));
  }
}
