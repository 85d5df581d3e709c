// needs: org.python:jython-standalone:2.7.4
import org.python.util.PythonInterpreter;

/** Runs Python that imports from its standard library and extends a Java class. */
public class Jython {
  private static final String SCRIPT =
      """
      import json, re
      from java.util import Comparator, TreeSet
      class ByLength(Comparator):
          def compare(self, a, b): return len(a) - len(b)
      words = TreeSet(ByLength())
      words.addAll(re.findall('[a-z]+', 'three, to, four'))
      print json.dumps([list(words), sum(n * n for n in xrange(10000)), 2 ** 80])
      """;

  public static void main(String[] args) {
    System.setProperty("python.cachedir.skip", "true");
    try (var python = new PythonInterpreter()) {
      python.exec(SCRIPT);
    }
  }
}
