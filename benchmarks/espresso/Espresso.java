import com.oracle.truffle.api.Truffle;
import java.util.Arrays;
import org.graalvm.polyglot.Context;

/** Runs a program on Espresso. Arguments, as for {@code java}: {@code -cp PATH MAIN ARGS...}. */
public final class Espresso {
  public static void main(String[] args) {
    // Truffle falls back to interpreting, hundreds of times slower, which would flatter the others.
    if (Truffle.getRuntime().getName().equals("Interpreted"))
      throw new IllegalStateException("Espresso did not find the Graal compiler");
    try (Context context =
        Context.newBuilder("java").allowAllAccess(true).option("java.Classpath", args[1]).build()) {
      Object arguments = Arrays.copyOfRange(args, 3, args.length);
      context
          .getBindings("java")
          .getMember(args[2])
          .invokeMember("main/([Ljava/lang/String;)V", arguments);
    }
  }
}
