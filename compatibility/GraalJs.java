// needs: org.graalvm.polyglot:polyglot:24.2.1
// needs: org.graalvm.js:js-language:24.2.1
import org.graalvm.polyglot.Context;

/** Runs JavaScript in Truffle's interpreter. */
public class GraalJs {
  public static void main(String[] args) {
    String script =
        """
        function* powers() { for (let n = 1n; ; n *= 1000n) yield n }
        const [a, b, c] = powers();
        `${a + b + c} ${new Float32Array([1.5, 2]).map(x => x * x)} ${/a(b+)/.exec('abb')[1]}`
        """;
    try (Context context = Context.create("js")) {
      System.out.println(context.eval("js", script));
    }
  }
}
