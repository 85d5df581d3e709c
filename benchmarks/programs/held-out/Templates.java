// jars: freemarker
import freemarker.template.Configuration;
import freemarker.template.Template;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Renders invoices with FreeMarker. */
public class Templates {
  static final int SEED = 0;

  static final String TEMPLATE =
      """
    <#ftl output_format="HTML">
    <#macro cell value><td>${value}</td></#macro>
    <h1>Invoice ${number} for ${customer?capitalize}</h1>
    <#assign total = 0>
    <#list items?sort_by("name") as item>
      <tr class="${item?item_parity}"><@cell item.name?upper_case/><@cell item.price?string("0.00")/>
      <#if item.price gt 50><@cell "dear & rare"/><#else><@cell item.name?length/></#if></tr>
      <#assign total += item.price>
    </#list>
    <p>${total} for ${items?filter(each -> each.price lt 10)?size} small items</p>
    """;

  public record Item(String name, double price) {}

  public static void main(String[] args) throws Exception {
    Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);
    configuration.setLocale(Locale.US);
    Template template = new Template("invoice", TEMPLATE, configuration);
    Random random = new Random(SEED);
    long sum = 0;
    for (int number = 0; number < 2500; number++) {
      List<Item> items =
          random.ints(12, 1, 9999).mapToObj(n -> new Item("part <" + n + ">", n / 100.0)).toList();
      StringWriter page = new StringWriter();
      template.process(Map.of("number", number, "customer", "ada lovelace", "items", items), page);
      sum = sum * 31 + page.toString().hashCode();
    }
    System.out.println(sum);
  }
}
