import module java.base;

/** Helpful NullPointerException messages for code that has no LocalVariableTable. */
public class NullMessagesWithoutNames {
  public static class Cases {
    static int[][] table = new int[3][];
    static String[] names = new String[1];
    Cases next;

    public void throughThis(String text, boolean yes) {
      next.next = null;
    }

    public void parameter(String text, boolean yes) {
      text.length();
    }

    public void afterWideParameter(String text, boolean yes) {
      wide(0, text);
    }

    static void wide(long first, String second) {
      second.contentEquals(new StringBuilder());
    }

    public void local(String text, boolean yes) {
      String copy = text;
      copy.length();
    }

    public void overwrittenBefore(String text, boolean yes) {
      text = names[0];
      text.length();
    }

    public void overwrittenOnFirstPath(String text, boolean yes) {
      if (yes) text = null;
      else names[0] = null;
      text.length();
    }

    public void overwrittenOnSecondPath(String text, boolean yes) {
      if (yes) text = null;
      text.length();
    }

    public void overwrittenLaterInLoop(String text, boolean yes) {
      while (yes) {
        text.length();
        text = "";
      }
    }

    public void overwrittenBeforeHandler(String text, boolean yes) {
      text = null;
      try {
        throw new IllegalStateException();
      } catch (IllegalStateException e) {
        text.length();
      }
    }

    public void incrementedIndex(String text, boolean yes) {
      index(0);
    }

    static void index(int at) {
      at++;
      table[at][0] = 1;
    }

    public void nestedIndex(String text, boolean yes) {
      int[] order = {1, 2, 0};
      table[order[order[order[order[order[order[order[0]]]]]]]][0] = 1;
    }

    public void calledIndex(String text, boolean yes) {
      table["".length()][0] = 1;
    }

    public void elementOfResult(String text, boolean yes) {
      names.clone()[0].length();
    }

    public void fieldOfNewObject(String text, boolean yes) {
      new Cases().next.next = null;
    }

    public void elementOfNewArray(String text, boolean yes) {
      (new String[1])[0].length();
    }

    public void fieldOfEither(String text, boolean yes) {
      (yes ? this : next).next.next = null;
    }

    public void dynamicResult(String text, boolean yes) {
      Supplier<String> supplier = () -> null;
      supplier.get().length();
    }

    public void assignedOnTheWay(String text, boolean yes) {
      (next = new Cases().next).next = null;
    }
  }

  public static void main(String[] args) throws Exception {
    String name = "NullMessagesWithoutNames$Cases";
    ClassFile files = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG);
    byte[] bytes;
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
      bytes =
          files.transformClass(
              files.parse(in.readAllBytes()),
              ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
    }
    Class<?> cases =
        new ClassLoader(null) {
          final Class<?> defined = defineClass(name, bytes, 0, bytes.length);
        }.defined;
    Method[] methods = cases.getMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName));
    for (Method method : methods) {
      if (method.getDeclaringClass() != cases) continue;
      try {
        method.invoke(cases.getConstructor().newInstance(), null, true);
      } catch (InvocationTargetException e) {
        System.out.println(method.getName() + ": " + e.getCause().getMessage());
      }
    }
  }
}
