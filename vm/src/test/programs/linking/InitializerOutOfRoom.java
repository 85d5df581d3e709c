// flags: -Xmx16m
/** An initialiser that fails for want of stack or heap leaves that as the cause of later errors. */
public class InitializerOutOfRoom {
  static Object[] hoard;

  static class Deep {
    static int value = descend(3);
  }

  static class Greedy {
    static int value = fill();
  }

  static int descend(int levels) {
    return levels == 0 ? 1 : descend(levels - 1) + 1;
  }

  static int fill() {
    while (true) hoard = new Object[] {hoard};
  }

  static void overflow() {
    try {
      overflow();
    } catch (StackOverflowError full) {
      Deep.value++;
    }
  }

  public static void main(String[] args) throws Exception {
    Class.forName("InitializerOutOfRoom$Deep", false, InitializerOutOfRoom.class.getClassLoader());
    try {
      overflow();
    } catch (NoClassDefFoundError later) {
      System.out.println(later.getCause());
    }
    try {
      Greedy.value++;
    } catch (OutOfMemoryError full) {
      hoard = null;
    }
    try {
      Greedy.value++;
    } catch (NoClassDefFoundError later) {
      System.out.println(String.valueOf(later.getCause()).contains("OutOfMemoryError"));
    }
  }
}
