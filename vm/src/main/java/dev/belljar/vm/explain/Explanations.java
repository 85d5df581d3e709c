package dev.belljar.vm.explain;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been explained of one isolate's failures. */
public final class Explanations {
  private static final String THROWABLE = "java/lang/Throwable";
  private static final String CLASS_CAST = "java/lang/ClassCastException";
  private static final int MAX_KEPT = 16;
  private static final int MAX_CAUSES = 16;
  private static final int MAX_MESSAGE = 1000;

  private final Set<Explanation> kept = new LinkedHashSet<>();

  private Explanations() {}

  private static Explanations of(Isolate isolate) {
    return isolate.attachment(Explanations.class, Explanations::new);
  }

  /** The explanations of uncaught errors so far, and then those of a kill. */
  public static List<Explanation> all(Isolate isolate) {
    List<Explanation> all = of(isolate).copy();
    all.addAll(ofKill(isolate));
    return all;
  }

  /** Where the threads were, and any deadlock. Empty unless a limit or the host ended the guest. */
  public static List<Explanation> ofKill(Isolate isolate) {
    Ending ending = isolate.ending();
    if (ending == null || !ending.isKill()) return List.of();
    ThreadExplainer threads = new ThreadExplainer(LastMoment.threadsOf(isolate));
    return Stream.concat(threads.deadlocks().stream().limit(MAX_KEPT), threads.stacks().stream())
        .toList();
  }

  /** Explains an error that ends a thread. Returns what had not been said before. */
  public static List<Explanation> noteUncaught(GuestThread thread, Handle throwable) {
    Explanations explanations = of(thread.isolate());
    if (explanations.copy().size() == MAX_KEPT) return List.of();
    return explain(thread, throwable).stream().filter(explanations::keep).toList();
  }

  /**
   * For a guest that halts with a failure. The JDK's launcher catches what goes wrong with the main
   * class, prints a line or two, and exits: that error is uncaught in all but name.
   */
  public static void noteFailedLaunch(GuestThread thread) {
    List<Position> stack = new ArrayList<>();
    StackCursor cursor = new StackCursor(thread);
    for (Position at = cursor.next();
        at != null && stack.size() < Backtrace.MAX_DEPTH;
        at = cursor.next()) stack.add(at);
    if (!isInLauncher(stack, "abort")) return;
    for (Clues.Noted noted : Clues.of(thread.isolate()).all().reversed()) {
      boolean isMissing = noted.clue() instanceof Clue.MissingClass;
      if (!isMissing && !(noted.clue() instanceof Clue.Purpose)) continue;
      Handle error = thread.handle(noted.throwable());
      // Wording its message, the launcher makes and catches errors of its own.
      if (error.isNull() || isInLauncher(framesOf(thread, error), "abort")) continue;
      // Of a main class that is not there at all, it has said enough.
      if (!isMissing || !isInLauncher(stack, "loadMainClass"))
        print(thread, noteUncaught(thread, error));
      return;
    }
  }

  private static boolean isInLauncher(List<Position> frames, String methodName) {
    return frames.stream()
        .map(Position::method)
        .anyMatch(
            method ->
                method.name().equals(methodName)
                    && method.holder().name().equals("sun/launcher/LauncherHelper"));
  }

  private static List<Position> framesOf(GuestThread thread, Handle error) {
    int backtrace = JdkFields.reference(thread, error.ref(), THROWABLE, "backtrace");
    return backtrace == 0 ? List.of() : Backtrace.read(thread, thread.handle(backtrace));
  }

  /** Passes them to whoever has asked to hear of them at once. The guest's output stays its own. */
  public static void print(GuestThread thread, List<Explanation> explanations) {
    Consumer<String> texts = thread.isolate().options().explanations();
    if (texts == null) return;
    try (var _ = thread.blocking()) {
      for (Explanation each : explanations) texts.accept(each.text());
    }
  }

  /** Explains the error and its causes, outermost first. Objects may move meanwhile. */
  public static List<Explanation> explain(GuestThread thread, Handle throwable) {
    List<Explanation> found = new ArrayList<>();
    List<String> purposes = new ArrayList<>();
    LinkageExplainer linkage = new LinkageExplainer(thread);
    boolean missesClass = false;
    try (var _ = thread.scope()) {
      for (Handle error : withCauses(thread, throwable)) {
        List<Clue> clues = cluesTo(thread, error.ref());
        Clue late = clues.isEmpty() ? lateClue(thread, error, missesClass) : null;
        if (late != null) clues.add(late);
        for (Clue clue : clues) {
          if (clue instanceof Clue.Purpose purpose) purposes.add(purpose.text());
          missesClass |= clue instanceof Clue.MissingClass;
        }
        for (Clue clue : clues) {
          Explanation explanation = linkage.explain(clue, siteOf(thread, error), purposes);
          if (explanation != null) found.add(explanation);
        }
        Explanation heap =
            JdkFields.isInstance(thread, error.ref(), Exceptions.OUT_OF_MEMORY)
                ? Exhaustion.findingFor(thread.isolate(), messageOf(thread, error.ref()))
                : null;
        if (heap != null) found.add(heap);
      }
    }
    return found;
  }

  private static @Nullable Clue lateClue(GuestThread thread, Handle error, boolean missesClass) {
    if (JdkFields.isInstance(thread, error.ref(), CLASS_CAST))
      return LateClues.ofAsSubclass(
          thread, framesOf(thread, error), messageOf(thread, error.ref()));
    return !missesClass && JdkFields.isInstance(thread, error.ref(), ClassLoading.CLASS_NOT_FOUND)
        ? LateClues.ofLoadClass(thread, messageOf(thread, error.ref()))
        : null;
  }

  private static List<Handle> withCauses(GuestThread thread, Handle throwable) {
    Set<Integer> chain = new LinkedHashSet<>();
    int each = throwable.ref();
    while (each != 0 && chain.size() < MAX_CAUSES && chain.add(each))
      each = JdkFields.reference(thread, each, THROWABLE, "cause");
    return chain.stream().map(thread::handle).toList();
  }

  private static List<Clue> cluesTo(GuestThread thread, @Ref int error) {
    List<Clue> clues = new ArrayList<>();
    // Class.cast leaves its clue on the message, before there is an error.
    int message =
        JdkFields.isInstance(thread, error, CLASS_CAST)
            ? JdkFields.reference(thread, error, THROWABLE, "detailMessage")
            : 0;
    for (Clue clue : Clues.of(thread.isolate()).on(error, message)) {
      // A loader that passes the question on through the VM is the one that was asked first.
      if (clue instanceof Clue.MissingClass) clues.removeIf(Clue.MissingClass.class::isInstance);
      clues.add(clue);
    }
    return clues;
  }

  private static String messageOf(GuestThread thread, @Ref int error) {
    int message = JdkFields.reference(thread, error, THROWABLE, "detailMessage");
    return message == 0 ? "" : Strings.readStart(thread, message, MAX_MESSAGE);
  }

  /** The newest frame that is the program's own, and not a loader at work. */
  private static @Nullable Position siteOf(GuestThread thread, Handle error) {
    for (Position frame : framesOf(thread, error)) {
      String name = frame.method().name();
      if (!Words.isJdk(frame.method().holder())
          && !name.equals("loadClass")
          && !name.equals("findClass")) return frame;
    }
    return null;
  }

  private synchronized boolean keep(Explanation explanation) {
    return kept.size() < MAX_KEPT && kept.add(explanation);
  }

  private synchronized List<Explanation> copy() {
    return new ArrayList<>(kept);
  }
}
