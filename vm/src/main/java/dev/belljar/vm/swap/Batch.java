package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.Loaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * New class files, and the loaders that they are for.
 *
 * @param classFiles by the internal names of their classes
 * @param loaderIds null for any loader that has defined such a class
 */
public record Batch(Map<String, byte[]> classFiles, @Nullable Set<Integer> loaderIds) {
  /**
   * Gives each loader the classes that it has defined. Those that none has defined go to the same
   * loaders, or else to the application's.
   */
  void distribute(Loaders loaders, Map<Loader, Map<String, byte[]>> shares) {
    List<Loader> definers = new ArrayList<>(loaders.all());
    definers.removeIf(
        loader ->
            loader.id() < Origin.APP_LOADER
                || !isFor(loader.id())
                || classFiles.keySet().stream().noneMatch(name -> defines(loader, name)));
    Loader application = loaders.get(Origin.APP_LOADER);
    if (definers.isEmpty() && isFor(Origin.APP_LOADER)) definers.add(application);
    classFiles.forEach(
        (name, bytes) -> {
          List<Loader> takers = definers.stream().filter(each -> defines(each, name)).toList();
          if (takers.isEmpty())
            takers = definers.contains(application) ? List.of(application) : definers;
          for (Loader taker : takers)
            shares.computeIfAbsent(taker, _ -> new TreeMap<>()).putIfAbsent(name, bytes);
        });
  }

  private boolean isFor(int loaderId) {
    return loaderIds == null || loaderIds.contains(loaderId);
  }

  private static boolean defines(Loader loader, String name) {
    return loader.recorded(name) instanceof VmClass type && type.loaderId() == loader.id();
  }
}
