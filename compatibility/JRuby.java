// needs: org.jruby:jruby-complete:10.0.0.1
import org.jruby.embed.ScriptingContainer;

/** Runs Ruby, which JRuby compiles to class files full of invokedynamic. */
public class JRuby {
  private static final String SCRIPT =
      """
      require 'json'
      Pair = Struct.new(:n, :fib)
      def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
      pairs = Enumerator.new { |out| (20..22).each { |n| out << Pair.new(n, fib(n)) } }
      JSON.generate([pairs.next.to_h, pairs.map(&:fib), 2**80, 'abb'[/b+/], java.util.ArrayList.new.size])
      """;

  public static void main(String[] args) {
    var ruby = new ScriptingContainer();
    System.out.println(ruby.runScriptlet(SCRIPT));
    ruby.terminate();
  }
}
