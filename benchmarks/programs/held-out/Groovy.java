// jars: groovy
import groovy.lang.GroovyShell;

/** Compiles and runs a short Groovy script. */
public class Groovy {
  static final int SEED = 0;

  static final String SCRIPT =
      """
    class Task { String owner; int hours }
    def random = new Random(seed)
    def tasks = (1..300).collect { new Task(owner: "owner${random.nextInt(6)}", hours: random.nextInt(9)) }
    tasks.groupBy { it.owner }.collect { owner, own -> "$owner=${own*.hours.sum()}" }.sort().join(' ')
    """;

  public static void main(String[] args) {
    GroovyShell shell = new GroovyShell();
    shell.setVariable("seed", SEED);
    System.out.println(shell.evaluate(SCRIPT));
  }
}
