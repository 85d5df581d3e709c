package dev.belljar.vm.clues;

import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The clues to an isolate's latest errors. Most errors are caught, so noting one is cheap, keeps
 * nothing in the guest alive, and overwrites the oldest of its kind.
 */
public final class Clues {
  private static final int KEPT_OF_EACH_KIND = 16;

  /** A clue with its error, which is null once that has been collected. */
  public record Noted(Clue clue, @Ref int throwable) {}

  private record Entry(Clue clue, HostRoots.Root throwable, long serial) {}

  private final Map<Class<?>, Deque<Entry>> byKind = new HashMap<>();
  private long count;

  private Clues() {}

  public static Clues of(Isolate isolate) {
    return isolate.attachment(Clues.class, Clues::new);
  }

  /** Use as {@code throw Clues.attach(thread, thread.raise(...), clue)}. */
  public static GuestException attach(GuestThread thread, GuestException raised, Clue clue) {
    attach(thread, clue);
    return raised;
  }

  /** Notes a clue to the error in flight, if there is one. */
  public static void attach(GuestThread thread, Clue clue) {
    if (thread.pendingException() != 0)
      of(thread.isolate()).note(thread, thread.pendingException(), clue);
  }

  public synchronized void note(GuestThread thread, @Ref int throwable, Clue clue) {
    Deque<Entry> entries = byKind.computeIfAbsent(clue.getClass(), _ -> new ArrayDeque<>());
    HostRoots.Root root =
        entries.size() < KEPT_OF_EACH_KIND
            ? thread.isolate().registry().weakRoots().add(throwable)
            : entries.removeFirst().throwable();
    root.set(throwable);
    entries.addLast(new Entry(clue, root, count++));
  }

  /** The clues noted on an error or on its message, which may be null. Oldest first. */
  public synchronized List<Clue> on(@Ref int throwable, @Ref int message) {
    List<Entry> found = new ArrayList<>();
    for (Deque<Entry> entries : byKind.values())
      for (Entry entry : entries) {
        int subject = entry.throwable().get();
        if (subject != 0 && (subject == throwable || subject == message)) found.add(entry);
      }
    if (found.isEmpty()) return List.of();
    return found.stream().sorted(Comparator.comparingLong(Entry::serial)).map(Entry::clue).toList();
  }

  /** Oldest first. The references are good until the caller's next safepoint. */
  public synchronized List<Noted> all() {
    return byKind.values().stream()
        .flatMap(Deque::stream)
        .sorted(Comparator.comparingLong(Entry::serial))
        .map(entry -> new Noted(entry.clue(), entry.throwable().get()))
        .toList();
  }
}
