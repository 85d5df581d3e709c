package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.verifier.Type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the types that the verification of one class needs, each once. It loads nothing. */
final class Types {
  /** The newarray operands from {@code T_BOOLEAN} on, as descriptors. */
  private static final String PRIMITIVE_ELEMENTS = "ZCFDBSIJ";

  /**
   * @param result null for void
   */
  record Call(List<Type> parameters, @Nullable Type result) {}

  private final ConstantPool pool;
  private final Budget budget;
  private final Map<String, Type> byName = new HashMap<>();
  private final Map<String, Type> byDescriptor = new HashMap<>();
  private final Map<String, Call> calls = new HashMap<>();
  private final Map<Type, Type> components = new HashMap<>();
  private final Map<Type, Type> arrays = new HashMap<>();
  private final Map<Integer, Type> uninitialized = new HashMap<>();
  private final Map<Integer, Type> returnAddresses = new HashMap<>();
  private final @Nullable Type[] byClassIndex;

  final Type object;
  final Type throwable;
  final Type current;

  Types(ConstantPool pool, String currentName, Budget budget) {
    this.pool = pool;
    this.budget = budget;
    this.object = named("java/lang/Object");
    this.throwable = named("java/lang/Throwable");
    this.current = named(currentName);
    this.byClassIndex = new Type[pool.size()];
    // A hidden class is known by this entry alone: the name in it means some other class.
    byClassIndex[pool.thisClassIndex()] = current;
  }

  /** A class by its internal name, or an array by its descriptor. */
  Type named(String name) {
    Type type = byName.get(name);
    if (type == null) {
      budget.spend(8 * name.length()); // Each dimension of an array type copies its name.
      type = new Type(name.startsWith("[") ? Kind.ARRAY : Kind.CLASS, name, -1);
      byName.put(name, type);
    }
    return type;
  }

  boolean isKnown(String name) {
    return byName.containsKey(name);
  }

  Type ofClassEntry(int index) {
    Type type = byClassIndex[index];
    if (type == null) {
      type = named(pool.className(index));
      byClassIndex[index] = type;
    }
    return type;
  }

  Type holderOf(int memberIndex) {
    return ofClassEntry(pool.memberClassIndex(memberIndex));
  }

  Type ofDescriptor(String descriptor) {
    if (descriptor.length() == 1) {
      return Type.primitive(descriptor.charAt(0));
    }
    Type type = byDescriptor.get(descriptor);
    if (type == null) {
      type =
          named(
              descriptor.startsWith("[")
                  ? descriptor
                  : descriptor.substring(1, descriptor.length() - 1));
      byDescriptor.put(descriptor, type);
    }
    return type;
  }

  Call ofCall(String descriptor) {
    Call call = calls.get(descriptor);
    if (call == null) {
      List<Type> parameters = new ArrayList<>();
      for (String parameter : Descriptors.parameters(descriptor)) {
        parameters.add(ofDescriptor(parameter));
      }
      String result = Descriptors.returnType(descriptor);
      call = new Call(parameters, result.equals("V") ? null : ofDescriptor(result));
      calls.put(descriptor, call);
    }
    return call;
  }

  /** What loading from an array yields. From null that is null, as the load never completes. */
  Type componentOf(Type array) {
    Type component = array == Type.NULL ? array : components.get(array);
    if (component == null) {
      component = ofDescriptor(array.name.substring(1));
      components.put(array, component);
    }
    return component;
  }

  Type arrayOf(Type component) {
    Type array = arrays.get(component);
    if (array == null) {
      array = named(component.isArray() ? "[" + component.name : "[L" + component.name + ";");
      arrays.put(component, array);
    }
    return array;
  }

  /** The result of a {@code newarray}; null if the operand names no primitive type. */
  @Nullable Type primitiveArray(int operand) {
    return operand < T_BOOLEAN || operand > T_LONG
        ? null
        : named("[" + PRIMITIVE_ELEMENTS.charAt(operand - T_BOOLEAN));
  }

  /** Whether a type is one of the two interfaces that all arrays implement. */
  static boolean isArrayInterface(Type type) {
    return type.name.equals("java/lang/Cloneable") || type.name.equals("java/io/Serializable");
  }

  Type uninitialized(int newOffset) {
    return atOffset(uninitialized, Kind.UNINITIALIZED, "uninitialized", newOffset);
  }

  Type returnAddress(int subroutine) {
    return atOffset(returnAddresses, Kind.RETURN_ADDRESS, "returnAddress", subroutine);
  }

  private static Type atOffset(Map<Integer, Type> known, Kind kind, String name, int offset) {
    Type type = known.get(offset);
    if (type == null) {
      type = new Type(kind, name, offset);
      known.put(offset, type);
    }
    return type;
  }
}
