// needs: org.mozilla:rhino:1.8.0
import org.mozilla.javascript.Context;

/** Compiles JavaScript to class files and runs it. */
public class Rhino {

  public static void main(String[] args) throws Exception {
    String script =
"""
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }
JSON.stringify([fib(18), new java.util.ArrayList().size(), /a(b+)/.exec('abb')[1]])
""";
    try (Context context = Context.enter()) {
      System.out.println(
          context.evaluateString(context.initStandardObjects(), script, "script", 1, null));
    }
  }
}
