// jars: Saxon xmlresolver
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Random;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;

/** Groups and sorts a catalogue with XSLT, on Saxon. */
public class Stylesheets {
  static final int SEED = 0;

  static final String STYLESHEET =
      """
    <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
      <xsl:template match="/books"><html>
        <xsl:for-each-group select="book" group-by="@author"><xsl:sort select="current-grouping-key()"/>
          <h2>{upper-case(@author)}: {format-number(avg(current-group()/price), '0.00')}</h2>
          <ul><xsl:apply-templates select="current-group()[price > 20]"/></ul>
        </xsl:for-each-group></html>
      </xsl:template>
      <xsl:template match="book"><li id="b{position()}">{replace(title, '([0-9]+)', '#$1')}</li></xsl:template>
    </xsl:stylesheet>
    """;

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    StringBuilder books = new StringBuilder("<books>");
    for (int i = 0; i < 2500; i++)
      books.append(
          "<book author='a"
              + random.nextInt(200)
              + "'><title>Volume "
              + i
              + "</title><price>"
              + random.nextInt(60)
              + ".5</price></book>");
    Processor saxon = new Processor(false);
    StringWriter page = new StringWriter();
    saxon
        .newXsltCompiler()
        .compile(new StreamSource(new StringReader(STYLESHEET)))
        .load30()
        .transform(
            new StreamSource(new StringReader(books + "</books>")), saxon.newSerializer(page));
    System.out.println(page.toString().hashCode());
  }
}
