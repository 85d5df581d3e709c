import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;

/** A short job: evaluates sums and products with a stack, and reports bad input by an exception. */
public final class Postfix {
  static final int SEED = 0;

  static final class Malformed extends Exception {
    Malformed(String why) {
      super(why);
    }
  }

  static long evaluate(String text) throws Malformed {
    Deque<Long> stack = new ArrayDeque<>();
    for (String word : text.split("\\s+")) {
      if (word.matches("\\d+")) stack.push(Long.parseLong(word));
      else if (stack.size() < 2) throw new Malformed("too few operands for " + word);
      else stack.push(word.equals("+") ? stack.pop() + stack.pop() : stack.pop() * stack.pop());
    }
    return stack.pop();
  }

  public static void main(String[] args) throws IOException {
    String line = new BufferedReader(new InputStreamReader(System.in)).readLine();
    for (String text :
        new String[] {line, SEED + " 2 + " + line.replaceAll("[a-z]+", "7") + " * +"}) {
      try {
        System.out.println(evaluate(text));
      } catch (Malformed e) {
        System.out.println("error: " + e.getMessage());
      }
    }
  }
}
