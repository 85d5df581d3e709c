import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultimap;
import com.google.common.primitives.Chars;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Safelist;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.lib.jse.JsePlatform;

/** What plugins do with well-known libraries. Each is a class, so it loads only its own library. */
public final class Plugins {
  private static final List<String> POSTS = Prose.paragraphs(300, 60);

  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "gson", () -> SavedGames.run(),
            "guava", () -> Anagrams.run(),
            "commonsmath", () -> Forecast.run(),
            "jsoup", () -> Scraper.run(),
            "commonmark", () -> Wiki.run(),
            "luaj", () -> Quest.run()));
  }

  static final class SavedGames {
    static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

    static final class Player {
      String motto;
      double[] position;
      boolean online;
      Map<String, Integer> inventory = new LinkedHashMap<>();
    }

    static long run() {
      List<Player> players = new ArrayList<>();
      for (String post : POSTS) {
        Player player = new Player();
        player.motto = post.substring(0, 40);
        player.position = new double[] {post.length() / 7.0, 64, players.size() * -1.5};
        player.online = post.length() % 2 == 0;
        for (String thing : post.split(" ")) player.inventory.merge(thing, 1, Integer::sum);
        players.add(player);
      }
      String saved = GSON.toJson(players);
      long checksum = saved.hashCode();
      for (Player player : GSON.fromJson(saved, Player[].class))
        checksum += player.inventory.hashCode() + Double.hashCode(player.position[0]);
      return checksum;
    }
  }

  static final class Anagrams {
    static long run() {
      LoadingCache<String, String> letters =
          CacheBuilder.newBuilder()
              .maximumSize(500)
              .build(
                  CacheLoader.from(
                      word ->
                          ImmutableSortedSet.copyOf(Chars.asList(word.toCharArray())).toString()));
      Multiset<String> counts = HashMultiset.create();
      Multimap<String, String> alike = TreeMultimap.create();
      for (String post : POSTS) {
        for (String word : Splitter.on(CharMatcher.anyOf(" .")).omitEmptyStrings().split(post)) {
          counts.add(word);
          alike.put(letters.getUnchecked(word), word);
        }
      }
      return 31L * counts.hashCode() + alike.toString().hashCode();
    }
  }

  static final class Forecast {
    static long run() {
      RandomGenerator random = new Well19937c(51);
      double[][] causes = new double[400][12];
      double[] sales = new double[causes.length];
      for (int day = 0; day < sales.length; day++) {
        for (int cause = 0; cause < causes[day].length; cause++) {
          causes[day][cause] = random.nextDouble();
          sales[day] += cause * causes[day][cause] + random.nextGaussian();
        }
      }
      OLSMultipleLinearRegression model = new OLSMultipleLinearRegression();
      model.newSampleData(sales, causes);
      DescriptiveStatistics month = new DescriptiveStatistics(30);
      double spread = 0;
      for (double error : model.estimateResiduals()) {
        month.addValue(error);
        spread += month.getPercentile(90) + month.getStandardDeviation();
      }
      return Math.round((spread + model.calculateHat().getTrace()) * 1e6);
    }
  }

  static final class Scraper {
    static long run() {
      StringBuilder html = new StringBuilder("<!doctype html><title>Forum</title><main>");
      for (String post : POSTS) {
        html.append("<div class='post n" + post.length() % 3 + "' onclick='open()'><p>");
        html.append(
            post.replace(" jar ", " <a href='/jar?a=1&amp;b=2'>jar</a> ").replace(". ", ".<p>"));
        html.append("<ul><li><b>Reply</b><li>&copy; 2024</ul></div>");
      }
      Document page = Jsoup.parse(html.toString());
      long checksum = Jsoup.clean(page.body().html(), Safelist.basic()).hashCode();
      for (Element found : page.select("div.n1 > p:contains(bel), a[href^=/jar]"))
        checksum = checksum * 31 + found.text().hashCode();
      return checksum;
    }
  }

  static final class Wiki {
    static final Parser PARSER = Parser.builder().build();
    static final HtmlRenderer RENDERER = HtmlRenderer.builder().build();

    static long run() {
      long checksum = 0;
      for (String post : POSTS) {
        String marked =
            post.replace(" an ", " *an* ").replace(" lo ", " `lo` ").replace(" re ", " [re](/re) ");
        String page =
            "# Notes\n\n" + marked + "\n\n> " + marked + "\n\n- " + marked.replace(". ", "\n- ");
        checksum = checksum * 31 + RENDERER.render(PARSER.parse(page)).hashCode();
      }
      return checksum;
    }
  }

  static final class Quest {
    static final LuaValue SCRIPT =
        JsePlatform.standardGlobals()
            .load(
                """
                local Shop = {}
                Shop.__index = Shop
                function Shop.new(name) return setmetatable({name = name, gold = 0, stock = {}}, Shop) end
                function Shop:trade(item, price)
                  self.stock[item] = (self.stock[item] or 0) + 1
                  self.gold = self.gold + math.floor(price / self.stock[item])
                end
                local shops, seed = {}, 5
                for i = 1, 50 do shops[i] = Shop.new('shop' .. i) end
                for turn = 1, 15000 do
                  seed = (seed * 75 + 74) % 65537
                  shops[seed % #shops + 1]:trade('item' .. seed % 23, seed % 500)
                end
                table.sort(shops, function(a, b) return a.gold > b.gold end)
                local lines = {}
                for rank, shop in ipairs(shops) do lines[rank] = shop.name:upper() .. shop.gold end
                return table.concat(lines, ',')
                """);

    static long run() {
      return SCRIPT.call().tojstring().hashCode();
    }
  }
}
