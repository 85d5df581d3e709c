package dev.belljar.vm.launch;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The jars and folders that a swappable guest's loaders say their classes come from. */
public final class CodeSources implements IsolateListener {
  /** A guest can make up any number of sources. */
  private static final int MAX_SOURCES = 4096;

  private static final int MAX_LENGTH = 4096;

  /** The loaders that have defined classes from one source, and when the first did. */
  public record Use(Set<Integer> loaderIds, Instant since) {}

  private final Map<String, Use> byUrl = new ConcurrentHashMap<>();
  private final Set<Integer> anonymous = ConcurrentHashMap.newKeySet();

  private CodeSources() {}

  /** Only classes that are defined after the first call are noted. */
  public static CodeSources of(Isolate isolate) {
    return isolate.attachment(CodeSources.class, CodeSources::new);
  }

  @Override
  public void loaded(GuestThread thread, VmClass type, @Nullable String source) {
    if (type.isOfImage() || type.isHidden()) return;
    if (source == null) anonymous.add(type.loaderId());
    else if (source.startsWith("file:")
        && source.length() < MAX_LENGTH
        && byUrl.size() < MAX_SOURCES)
      byUrl
          .computeIfAbsent(source, _ -> new Use(ConcurrentHashMap.newKeySet(), Instant.now()))
          .loaderIds
          .add(type.loaderId());
  }

  /** The loaders that have defined a class without naming its source. */
  public Set<Integer> anonymousLoaders() {
    return anonymous;
  }

  /** By their URLs, which the guest may have made up. */
  public Map<String, Use> uses() {
    return Collections.unmodifiableMap(byUrl);
  }
}
