// needs: net.sf.saxon:Saxon-HE:12.7
import net.sf.saxon.s9api.Processor;

/** Evaluates XQuery with grouping, regular expressions and dates. */
public class Saxon {
  private static final String QUERY =
      """
      for $word in tokenize(parse-xml('<t>a bell in a jar on a shelf</t>'), ' +')
      group by $length := string-length($word) order by $length
      return <words due="{format-date(xs:date('2024-02-27') + $length * xs:dayTimeDuration('P1D'),
          '[Dwo] [MNn]')}">{sort($word)}</words>
      """;

  public static void main(String[] args) throws Exception {
    System.out.println(new Processor(false).newXQueryCompiler().compile(QUERY).load().evaluate());
  }
}
