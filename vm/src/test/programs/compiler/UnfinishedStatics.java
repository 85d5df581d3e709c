// compiled: describe

/** A method is compiled while its class is being initialised, and before a final field is set. */
public class UnfinishedStatics {
  static class Table {
    static final long EARLY = warmUp();
    static final String NAME = String.valueOf(42);
    static final int SIZE = NAME.length();

    static long warmUp() {
      long sum = 0;
      for (int i = 0; i < 3_000_000; i++) sum += describe();
      return sum;
    }

    static int describe() {
      return Table.class.isArray() || "literal".equals(NAME)
          ? -1
          : NAME == null ? SIZE : 100 + SIZE;
    }
  }

  public static void main(String[] args) {
    System.out.println(Table.EARLY + " " + Table.describe());
  }
}
