import java.util.Arrays;

/** Getters and empty methods behave as any others once they have run, at sites of any kind. */
public class TinyCallees {
  static class Cell {
    int number = 7;
    volatile int shared = 8;
    long wide = -9;
    float real = 1.5f;
    Object next = "next";

    int number() {
      return number;
    }

    int shared() {
      return shared;
    }

    long wide() {
      return wide;
    }

    float real() {
      return real;
    }

    Object next() {
      return next;
    }

    void nothing(long ignored) {}

    synchronized void locked() {}
  }

  static class Other extends Cell {
    int own = Integer.MIN_VALUE;

    @Override
    int number() {
      return own;
    }
  }

  static class Lazy {
    static {
      System.out.println("initialised");
    }

    static void nothing() {}
  }

  static int numberOf(Cell cell) {
    return cell.number;
  }

  public static void main(String[] arguments) {
    Cell plain = new Cell();
    for (Cell cell : Arrays.asList(plain, plain, new Other(), plain, new Other(), null)) {
      try {
        System.out.println(numberOf(cell));
      } catch (NullPointerException e) {
        System.out.println(e.getStackTrace()[0].getMethodName());
      }
      try {
        cell.nothing(1);
        cell.locked();
        Lazy.nothing();
        System.out.println(
            Arrays.asList(cell.number(), cell.shared(), cell.wide(), cell.real(), cell.next()));
        cell.number--;
      } catch (NullPointerException e) {
        System.out.println(e.getStackTrace()[0].getMethodName());
      }
    }
  }
}
