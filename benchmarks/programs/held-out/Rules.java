// jars: commons-jexl commons-logging
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.jexl3.MapContext;

/** Prices baskets by rules that are written in JEXL, and parses a new rule for each shop. */
public class Rules {
  static final int SEED = 0;

  static final String RULE =
      """
    var total = 0;
    var counts = {'books': 0, 'games': 0, 'tools': 0};
    for (var item : basket) {
      var kind = ['books', 'games', 'tools'][item %% 3];
      counts[kind] += 1;
      total += counts[kind] > %d && kind =~ ['books', 'games'] ? item / 2 : item;
    }
    `${shop.toUpperCase()}:${total}`
    """;

  public static void main(String[] args) {
    JexlEngine engine = new JexlBuilder().create();
    java.util.Random random = new java.util.Random(SEED);
    int checksum = 0;
    for (int shop = 0; shop < 200; shop++) {
      JexlScript rule = engine.createScript(RULE.formatted(shop % 7), "shop", "basket");
      for (int customer = 0; customer < 30; customer++) {
        int[] basket = random.ints(20, 1, 500).toArray();
        checksum = 31 * checksum + rule.execute(new MapContext(), "s" + shop, basket).hashCode();
      }
    }
    System.out.println(checksum);
  }
}
