package dev.belljar.vm.swap;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Redefinition and retransformation for agents, under HotSpot's rule that only code and attributes
 * change.
 */
public final class Instrumenting {
  private static final String UNSUPPORTED = "java/lang/UnsupportedOperationException";

  private Instrumenting() {}

  /** Must come before the first change. From here on, compiled code has guards. */
  public static void enable(GuestThread thread) {
    if (thread.isolate().isRedefinable()) return;
    try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
      thread.isolate().makeRedefinable();
      StaleCode.discardAll(thread);
    }
  }

  /**
   * No loader defines the JDK's classes, so transformers see each just before it is initialised.
   * None of its code has run by then, so they may add members unless other isolates share the
   * class.
   */
  public static void offerImageClasses(GuestThread thread) {
    thread.isolate().attachment(ImageOffers.class, ImageOffers::new);
  }

  private static final class ImageOffers implements IsolateListener {
    private final Set<VmClass> offered = ConcurrentHashMap.newKeySet();

    @Override
    public void firstUse(GuestThread thread, VmClass type) {
      boolean isRevised = type.revisions() != null || thread.overlays.current(type) != type;
      if (isModifiable(type) && !isRevised && offered.add(type)) offer(thread, type);
    }
  }

  private static void offer(GuestThread thread, VmClass type) {
    Agents agents = Agents.of(thread);
    byte[] untransformed = agents.transform(thread, type, true, type.file().bytes(), false);
    byte[] bytes = agents.transform(thread, type, true, untransformed, true);
    if (Arrays.equals(bytes, type.file().bytes())) return;
    ClassFile file = Redefinition.parse(thread, type.name(), bytes);
    if (!thread.isolate().owns(type)) enable(thread);
    try (Redefinition redefinition = new Redefinition(thread)) {
      Difference difference = new Difference(type.file(), file);
      difference.checkPossible();
      // A transformer, or another thread, may have used the class meanwhile.
      boolean hasRun =
          Initialization.isDone(thread, type) || Initialization.isUnderWay(thread, type);
      boolean keepsMembers = hasRun || !thread.isolate().owns(type);
      if (thread.overlays.current(type) != type
          || (keepsMembers && difference.isStructural())
          || difference.changesSuperclass()
          || !file.interfaces().containsAll(type.file().interfaces())) return;
      redefinition.propose(type, file, difference, untransformed);
      redefinition.verify();
      redefinition.commit(null);
    } catch (Refusal _) {
      // As when a transformer throws, the class stays as it is.
    }
  }

  public static boolean isModifiable(VmClass type) {
    return type.hasFile() && !type.isHidden() && !type.isRevision();
  }

  /**
   * @param classFiles null for a class that is to be retransformed
   */
  public static void redefine(GuestThread thread, Map<VmClass, byte @Nullable []> classFiles) {
    for (VmClass type : classFiles.keySet())
      if (!isModifiable(type))
        throw thread.raise("java/lang/instrument/UnmodifiableClassException", null);
    enable(thread);
    Agents agents = Agents.of(thread);
    try (Redefinition redefinition = new Redefinition(thread)) {
      for (var entry : classFiles.entrySet()) {
        VmClass type = entry.getKey();
        byte[] given = entry.getValue();
        byte[] untransformed =
            given == null
                ? agents.untransformed(thread, type)
                : agents.transform(thread, type, false, given, false);
        byte[] bytes = agents.transform(thread, type, false, untransformed, true);
        ClassFile before = thread.overlays.current(type).file();
        if (given == null && Arrays.equals(bytes, before.bytes())) continue;
        ClassFile file = Redefinition.parse(thread, type.name(), bytes);
        Difference difference = new Difference(before, file);
        String forbidden = difference.forbiddenToAgents();
        if (forbidden != null)
          throw thread.raise(UNSUPPORTED, "class redefinition failed: attempted to " + forbidden);
        redefinition.propose(type, file, difference, untransformed);
      }
      redefinition.verify();
      redefinition.commit(null);
    } catch (Refusal refusal) {
      throw thread.raise(UNSUPPORTED, "class redefinition failed: " + refusal.getMessage());
    }
  }
}
