package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.s4;
import static dev.belljar.vm.classfile.BigEndian.u2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's Code attribute (JVMS 4.7.3), with its stack map and debug tables. */
public final class CodeAttribute extends AttributeTable {
  private static final int CODE_OFFSET = 8;
  private static final int HANDLER_SIZE = 8;

  private final int body;

  // Copied out on first use, as most methods never run. Racing threads write equal values.
  private volatile byte @Nullable [] code;
  private @Nullable List<ExceptionHandler> handlers;

  public CodeAttribute(ConstantPool pool, int body) {
    super(pool, attributeTable(pool.bytes, body));
    this.body = body;
  }

  private static int handlerTable(byte[] bytes, int body) {
    return body + CODE_OFFSET + s4(bytes, body + 4);
  }

  private static int attributeTable(byte[] bytes, int body) {
    int handlers = handlerTable(bytes, body);
    return handlers + 2 + HANDLER_SIZE * u2(bytes, handlers);
  }

  public int maxStack() {
    return u2(bytes, body);
  }

  public int maxLocals() {
    return u2(bytes, body + 2);
  }

  public int codeLength() {
    return s4(bytes, body + 4);
  }

  public byte[] code() {
    byte[] copy = code;
    if (copy == null) {
      copy = Arrays.copyOfRange(bytes, body + CODE_OFFSET, handlerTable(bytes, body));
      code = copy;
    }
    return copy;
  }

  public List<ExceptionHandler> handlers() {
    List<ExceptionHandler> table = handlers;
    if (table == null) {
      List<ExceptionHandler> decoded = new ArrayList<>();
      for (int row : rows(handlerTable(bytes, body), HANDLER_SIZE)) {
        decoded.add(
            new ExceptionHandler(
                u2(bytes, row), u2(bytes, row + 2), u2(bytes, row + 4), u2(bytes, row + 6)));
      }
      table = List.copyOf(decoded);
      handlers = table;
    }
    return table;
  }

  /** The body of the StackMapTable attribute, which only the verifier checks; null if absent. */
  public byte @Nullable [] stackMapTable() {
    return copyOf("StackMapTable");
  }

  /**
   * The source line of an instruction, or -1. As in HotSpot, that is the first entry that starts
   * right at it, or else the last of those that start nearest before it.
   */
  public int lineAt(int bci) {
    int nearestStart = 0;
    int line = -1;
    for (int table : findAll("LineNumberTable")) {
      for (int row = table + 2; row < table + length(table); row += 4) {
        int start = u2(bytes, row);
        if (start == bci) {
          return u2(bytes, row + 2);
        }
        if (start < bci && start >= nearestStart) {
          nearestStart = start;
          line = u2(bytes, row + 2);
        }
      }
    }
    return line;
  }

  /** An entry of a LineNumberTable attribute. */
  public record Line(int startPc, int number) {}

  public List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    for (int table : findAll("LineNumberTable"))
      for (int row : rows(table, 4)) lines.add(new Line(u2(bytes, row), u2(bytes, row + 2)));
    return lines;
  }

  /** The entries of all LocalVariableTable attributes. */
  public List<LocalVariable> localVariables() {
    return variablesIn("LocalVariableTable");
  }

  /** Those of the LocalVariableTypeTable attributes, with generic signatures as descriptors. */
  public List<LocalVariable> localVariableTypes() {
    return variablesIn("LocalVariableTypeTable");
  }

  private List<LocalVariable> variablesIn(String attribute) {
    List<LocalVariable> variables = new ArrayList<>();
    for (int table : findAll(attribute)) {
      for (int row : rows(table, 10)) {
        variables.add(
            new LocalVariable(
                u2(bytes, row),
                u2(bytes, row + 2),
                pool.utf8At(row + 4),
                pool.utf8At(row + 6),
                u2(bytes, row + 8)));
      }
    }
    return variables;
  }

  /** The source name of a local at an instruction. As in HotSpot, a range includes its end. */
  public @Nullable String localName(int slot, int bci) {
    for (LocalVariable variable : localVariables()) {
      if (variable.slot() == slot
          && bci >= variable.startPc()
          && bci <= variable.startPc() + variable.length()) {
        return variable.name();
      }
    }
    return null;
  }
}
