// jars: jsoup
import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Safelist;

/** Parses pages with jsoup, picks from them and cleans them. */
public class Scraping {
  static final int SEED = 0;

  public static void main(String[] args) {
    Random random = new Random(SEED);
    long sum = 0;
    for (int page = 0; page < 200; page++) {
      StringBuilder html = new StringBuilder("<title>News &amp; views</title><table>");
      for (int row = 0; row < 60; row++)
        html.append(
            "<tr class=r%d><td><a href='/item/%d' onclick=go()>Item <b>%d</a><td><p>caf&eacute; <i>%d<script>x()</script>"
                .formatted(row % 3, random.nextInt(999), row, random.nextInt(99)));
      Document document = Jsoup.parse(html.toString(), "https://example.org/");
      for (Element link : document.select("tr.r1 > td:first-child a[href^=/item]"))
        sum = sum * 31 + link.absUrl("href").hashCode();
      sum +=
          document.select("p:matches(\\d5)").text().length()
              + Jsoup.clean(document.html(), Safelist.relaxed()).hashCode();
    }
    System.out.println(sum);
  }
}
