import dev.belljar.Engine;
import dev.belljar.GuestException;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.Limits;
import dev.belljar.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * An editor that lets plugins check a text, and outlives those that misbehave. The arguments are
 * this file's folder, and a folder for compiled classes.
 */
public final class PluginHost {
  private static final List<String> TEXT = List.of("the bell", "the jarr");
  private static final Set<String> WORDS = Set.of("the", "bell", "jar");

  private static final Limits PLUGIN =
      Limits.builder().heap(32 << 20).cpu(Duration.ofSeconds(1)).build();
  private static final Limits COMPILER =
      Limits.builder().cpu(Duration.ofMinutes(1)).time(Duration.ofMinutes(2)).build();

  public static void main(String[] args) {
    Path sources = Path.of(args[0]);
    Path api = Path.of(args[1], "api");
    try (Engine engine = Engine.create()) {
      // Real plugins would come as jars, and the interface in a jar of its own.
      engine.compile(sources.resolve("Plugin.java"), api, Settings.of(COMPILER));
      for (String name : List.of("Spelling", "Hoarder", "Spinner")) {
        Path classes = Path.of(args[1], name);
        engine.compile(
            sources.resolve("plugins/" + name + ".java"),
            classes,
            Settings.builder().classPath(api).limits(COMPILER).build());
        System.out.println(name + ": " + ask(engine, name, List.of(api, classes)));
      }
    }
  }

  private static String ask(Engine engine, String name, List<Path> classPath) {
    try (Isolate isolate =
        engine.open(Settings.builder().classPath(classPath).limits(PLUGIN).build())) {
      Plugin plugin = isolate.instantiate(Plugin.class, name);
      return plugin.check(TEXT, WORDS::contains).toString();
    } catch (GuestException e) {
      return "threw " + e.getMessage();
    } catch (IsolateEndedException e) {
      return "stopped: " + e.outcome();
    }
  }
}
