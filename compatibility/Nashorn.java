// needs: org.openjdk.nashorn:nashorn-core:15.6
import org.openjdk.nashorn.api.scripting.NashornScriptEngineFactory;

/** Runs JavaScript whose optimistic types fail, so that it is recompiled and relinked. */
public class Nashorn {
  private static final String SCRIPT =
      """
      var total = 0, shapes = [{a: 1}, {b: 0, a: 2.5}, {c: 0, a: 3000000000}];
      for (var i = 0; i < 300000; i++) total += shapes[i % 3].a;
      var Task = Java.extend(java.util.concurrent.Callable, {call: function() { return total }});
      JSON.stringify([new Task().call(), 'a-b'.replace(/-(.)/, '$1$1')])
      """;

  public static void main(String[] args) throws Exception {
    var engine = new NashornScriptEngineFactory().getScriptEngine("--optimistic-types=true");
    System.out.println(engine.eval(SCRIPT));
  }
}
