package dev.belljar.vm.compiler.intrinsics;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.UpperLayers;
import dev.belljar.vm.stack.Frames;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Runs partial intrinsics for the interpreter of a metered engine. */
public final class InterpretedIntrinsics implements UpperLayers.Shortcuts {
  private final Map<VmMethod, Method> hostMethods = new ConcurrentHashMap<>();

  @Override
  public long tryRun(GuestThread thread, VmMethod method, long fp) {
    Object[] arguments = new Object[1 + method.signature().count()];
    arguments[0] = thread;
    for (int i = 1; i < arguments.length; i++) {
      Kind kind = method.signature().argument(i - 1);
      if (kind == Kind.LONG) arguments[i] = Raw.getLong(fp);
      else arguments[i] = Raw.getInt(fp);
      fp += (long) kind.slots() * Frames.SLOT;
    }
    try {
      Method host = hostMethods.computeIfAbsent(method, InterpretedIntrinsics::find);
      long result = (Long) host.invoke(null, arguments);
      return result == DECLINED ? result : (int) result;
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof Error error) throw error;
      throw new IllegalStateException("the intrinsic for " + method + " failed", thrown);
    } catch (IllegalAccessException notPublic) {
      throw new IllegalStateException(notPublic);
    }
  }

  private static Method find(VmMethod method) {
    PartialIntrinsic intrinsic = Objects.requireNonNull(PartialIntrinsics.find(method));
    for (Method each : intrinsic.provider().getMethods())
      if (each.getName().equals(intrinsic.name())) return each;
    throw new IllegalStateException("no host method for " + intrinsic);
  }
}
