package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Backlog;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Links the {@code invokedynamic} sites that javac emits without running their bootstrap methods.
 * Each becomes a plain call of a static method in a hidden class that is spun here, which saves the
 * guest from starting {@code java.lang.invoke} and lets the compiler inline the call. Whatever is
 * unusual or wrong is left to the real bootstrap method, which thus gives every error.
 */
public final class SpunCallSites {

  /**
   * The JDK's own limit for concatenation, which also keeps spun methods within the class file's.
   */
  static final int MAX_SLOTS = 200;

  /** Leaves room in a pool entry for the suffix of a spun class. */
  private static final int MAX_CALLER_NAME = 20_000;

  private static final String LOOKUP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
  private static final String STANDARD = LOOKUP + "Ljava/lang/invoke/MethodType;";
  private static final String CALL_SITE = ")Ljava/lang/invoke/CallSite;";
  private static final String VARARGS = "[Ljava/lang/Object;" + CALL_SITE;

  static final String CONCAT_FACTORY = "java/lang/invoke/StringConcatFactory";
  static final String CONCAT_WITH_CONSTANTS = STANDARD + "Ljava/lang/String;" + VARARGS;

  /** A list of the linked sites that share a pool entry. Each has a lambda class of its own. */
  private record Linked(int mirrorOffset, CallTarget target, @Nullable Linked next) {}

  private SpunCallSites() {}

  /** What a site has been linked to for all who share its class. */
  static @Nullable CallTarget shared(VmClass caller, int index, int mirrorOffset) {
    for (Linked site = (Linked) caller.links()[index]; site != null; site = site.next()) {
      if (site.mirrorOffset() == mirrorOffset) return site.target();
    }
    return null;
  }

  /**
   * The method that each site of a class has been linked to, by the site's offset in the mirror.
   */
  public static Map<Integer, VmMethod> entriesOf(VmClass caller) {
    Map<Integer, VmMethod> entries = new HashMap<>();
    for (Object link : caller.links()) {
      for (Linked site = link instanceof Linked first ? first : null;
          site != null;
          site = site.next())
        entries.put(site.mirrorOffset(), ((CallTarget.Direct) site.target()).method());
    }
    return entries;
  }

  /**
   * Returns null if the bootstrap method has to run.
   *
   * @param isEarly whether the site has yet to be reached, so that no initialiser may run
   */
  static @Nullable CallTarget link(
      GuestThread thread, VmClass caller, int index, int mirrorOffset, boolean isEarly) {
    // A spun class lives as long as its loader, so it would outlive a weak caller. One that is spun
    // for the image is the engine's for ever, and so must not come from a guest's revision.
    if (!thread.engine().options().expert().spinsCallSites()
        || (caller.isRevision() && caller.subject().isOfImage())
        || thread.isolate().loaders().isWeak(caller)) return null;
    VmMethod method;
    try {
      Backlog stored = thread.engine().image().table().backlog();
      long entry = stored == null ? 0 : stored.spunEntry(caller, mirrorOffset);
      method =
          entry != 0
              ? thread.classes.method(entry)
              : spin(new DynamicSite(thread, caller, index, mirrorOffset));
    } catch (GuestException e) {
      if (!Exceptions.isPending(thread, Constraints.LINKAGE_ERROR)) throw e;
      thread.takeException();
      return null;
    }
    if (method == null) return null;
    if (initializesInterface(method.holder())) {
      if (isEarly) return null;
      // That initialiser may reach this very site, and must not find it half ready.
      Initialization.ensure(thread, method.holder());
    }
    CallTarget target = new CallTarget.Direct(method, null);
    if (!caller.isOfImage() && !thread.isolate().owns(caller)) {
      Object first = Links.putPrivate(thread, caller, -mirrorOffset, target);
      if (first == target) thread.guards.add(method.holder().presence());
      return first instanceof CallTarget winner ? winner : null;
    }
    synchronized (caller.links()) {
      CallTarget earlier = shared(caller, index, mirrorOffset);
      if (earlier != null) return earlier;
      caller.links()[index] = new Linked(mirrorOffset, target, (Linked) caller.links()[index]);
      return target;
    }
  }

  private static boolean initializesInterface(VmClass type) {
    for (VmClass each : type.allInterfaces())
      if (each.declaresInstanceCode() && each.declaredMethod("<clinit>", "()V") != null)
        return true;
    return false;
  }

  private static @Nullable VmMethod spin(DynamicSite site) {
    if (Descriptors.parameterSlots(site.descriptor()) > MAX_SLOTS
        || site.caller().name().length() > MAX_CALLER_NAME) return null;
    String bootstrap = site.bootstrap();
    if (bootstrap.equals(CONCAT_FACTORY + ".makeConcat" + STANDARD + CALL_SITE))
      return ConcatSpinner.plain(site);
    if (bootstrap.equals(CONCAT_FACTORY + ".makeConcatWithConstants" + CONCAT_WITH_CONSTANTS))
      return ConcatSpinner.withConstants(site);
    // The others' code names the caller, which is impossible if that is hidden.
    if (site.caller().isHidden()) return null;
    return switch (bootstrap) {
      case "java/lang/invoke/LambdaMetafactory.metafactory"
              + STANDARD
              + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;"
              + CALL_SITE ->
          LambdaSpinner.spin(site, Lambda.read(site, false));
      case "java/lang/invoke/LambdaMetafactory.altMetafactory" + STANDARD + VARARGS ->
          LambdaSpinner.spin(site, Lambda.read(site, true));
      case "java/lang/runtime/ObjectMethods.bootstrap"
              + LOOKUP
              + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;" ->
          RecordSpinner.spin(site);
      case "java/lang/runtime/SwitchBootstraps.typeSwitch" + STANDARD + VARARGS ->
          SwitchSpinner.spin(site, false);
      case "java/lang/runtime/SwitchBootstraps.enumSwitch" + STANDARD + VARARGS ->
          SwitchSpinner.spin(site, true);
      default -> null;
    };
  }
}
