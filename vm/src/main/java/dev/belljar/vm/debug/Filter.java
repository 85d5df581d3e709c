package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassAttributes;
import dev.belljar.vm.runtime.GuestThread;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A condition that a request sets for its events. JDWP calls it a modifier. */
sealed interface Filter {
  /** It must not reach a safepoint. */
  boolean passes(Event event);

  /** Whether events in this method could pass. */
  default boolean admits(VmMethod method) {
    return true;
  }

  static Filter read(GuestThread current, PacketReader in) {
    return switch (in.readByte()) {
      case 1 -> {
        int count = in.readInt();
        ErrorCode.INVALID_COUNT.unless(count > 0);
        yield new Count(new AtomicInteger(count));
      }
      case 2 -> throw ErrorCode.NOT_IMPLEMENTED.failure();
      case 3 -> new OfThread(new Value(current, Kind.REFERENCE, in.threadObject().ref()));
      case 4 -> {
        VmClass supertype = in.type();
        yield new OfClass(type -> type.isSubtypeOf(supertype));
      }
      case 5 -> new OfClass(named(in.string()));
      case 6 -> new OfClass(named(in.string()).negate());
      case 7 -> new At(in.location());
      case 8 -> new OfException(in.typeOrNull(), in.readBoolean(), in.readBoolean());
      case 9 -> {
        in.type();
        yield new OfField(in.field());
      }
      case 10 -> new Stepping(new Step(in.thread(), in.readInt(), in.readInt()));
      case 11 -> new OfInstance(new Value(current, Kind.REFERENCE, in.objectOrNull().ref()));
      case 12 -> new OfClass(fromSource(in.string()));
      case 13 -> new OfPlatformThread();
      default -> throw ErrorCode.ILLEGAL_ARGUMENT.failure();
    };
  }

  private static Predicate<VmClass> named(String pattern) {
    return type -> matches(pattern, type.binaryName());
  }

  /** A source debug extension names each file at the end of a line. */
  private static Predicate<VmClass> fromSource(String pattern) {
    return type -> {
      if (!type.hasFile()) return false;
      ClassAttributes attributes = type.file().attributes();
      byte[] extension = attributes.sourceDebugExtension();
      String names = extension == null ? "" : new String(extension, StandardCharsets.UTF_8);
      return matches(pattern, Objects.requireNonNullElse(attributes.sourceFile(), ""))
          || names.lines().anyMatch(line -> matches(pattern, line.replaceFirst(".* ", "")));
    };
  }

  /** A pattern may start or end with a star. */
  private static boolean matches(String pattern, String name) {
    if (pattern.startsWith("*")) return name.endsWith(pattern.substring(1));
    if (pattern.endsWith("*")) return name.startsWith(pattern.substring(0, pattern.length() - 1));
    return name.equals(pattern);
  }

  /** Passes only the event that uses the count up. The request then expires. */
  record Count(AtomicInteger left) implements Filter {
    @Override
    public boolean passes(Event event) {
      return left.get() > 0 && left.decrementAndGet() == 0;
    }
  }

  record OfThread(Value object) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.thread != null && event.thread.guest.threadObject == object.bits();
    }
  }

  record OfPlatformThread() implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.thread == null || !event.thread.isVirtual();
    }
  }

  record OfClass(Predicate<VmClass> test) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.type == null || test.test(event.type);
    }

    @Override
    public boolean admits(VmMethod method) {
      return test.test(method.holder());
    }
  }

  record At(Location location) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.location != null
          && event.location.bci() == location.bci()
          && admits(event.location.method());
    }

    @Override
    public boolean admits(VmMethod method) {
      return location.isIn(method);
    }
  }

  record OfException(@Nullable VmClass supertype, boolean caught, boolean uncaught)
      implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.exception != null
          && (supertype == null || event.exception.isSubtypeOf(supertype))
          && (event.isCaught ? caught : uncaught);
    }
  }

  record OfField(VmField field) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.field == field;
    }
  }

  record Stepping(Step step) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.thread == step.thread && step.thread.step() == step;
    }
  }

  /** As on HotSpot, an event without an instance passes. */
  record OfInstance(Value object) implements Filter {
    @Override
    public boolean passes(Event event) {
      return event.instance == null
          || event.instance.isNull()
          || event.instance.ref() == object.bits();
    }
  }
}
