// jars: snakeyaml
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.Yaml;

/** Writes, reads and merges settings with SnakeYAML. */
public class Configs {
  static final int SEED = 0;

  static Object tree(Random random, int depth) {
    if (depth == 0)
      return List.of(
              random.nextInt(9999),
              "host-" + random.nextInt(50) + ": up",
              random.nextBoolean(),
              random.nextInt(99) / 4.0)
          .get(random.nextInt(4));
    if (random.nextInt(3) == 0)
      return IntStream.range(0, 4).mapToObj(_ -> tree(random, depth - 1)).toList();
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < 4; i++) map.put("key" + random.nextInt(40), tree(random, depth - 1));
    return map;
  }

  public static void main(String[] args) {
    Random random = new Random(SEED);
    Yaml yaml = new Yaml();
    Map<String, Object> merged = new TreeMap<>();
    for (int i = 0; i < 400; i++)
      merged.putAll(
          yaml.<Map<String, Object>>load(yaml.dump(Map.of("service" + i % 30, tree(random, 4)))));
    System.out.println(yaml.dumpAsMap(merged).hashCode());
  }
}
