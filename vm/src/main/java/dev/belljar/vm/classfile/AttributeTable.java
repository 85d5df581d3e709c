package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.s4;
import static dev.belljar.vm.classfile.BigEndian.u2;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V16;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;
import static org.objectweb.asm.Opcodes.V1_7;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of attributes (JVMS 4.7), searched in place. Most attributes are never asked for, so none
 * is decoded ahead. An attribute is known by the offset of its body.
 */
public sealed class AttributeTable permits Attributes, CodeAttribute {
  public static final int ABSENT = -1;
  private static final int HEADER_SIZE = 6;

  final ConstantPool pool;
  final byte[] bytes;
  final int start;

  AttributeTable(ConstantPool pool, int start) {
    this.pool = pool;
    this.bytes = pool.bytes;
    this.start = start;
  }

  /** Whether a file's version knows an attribute. If not, the attribute is ignored unchecked. */
  public static boolean isDefined(String name, int majorVersion) {
    return majorVersion >= V17
        || majorVersion
            >= switch (name) {
              case "Signature", "EnclosingMethod", "LocalVariableTypeTable", "AnnotationDefault" ->
                  V1_5;
              case "StackMapTable" -> V1_6;
              case "BootstrapMethods" -> V1_7;
              case "NestHost", "NestMembers" -> V11;
              case "Record" -> V16;
              case "PermittedSubclasses" -> V17;
              default -> name.startsWith("Runtime") ? V1_5 : 0;
            };
  }

  /** The offset just past the table. */
  public final int end() {
    int position = start + 2;
    for (int left = u2(bytes, start); left > 0; left--) {
      position += HEADER_SIZE + s4(bytes, position + 2);
    }
    return position;
  }

  /** The last attribute of a name, as that one counts where repeats are let through. */
  public final int find(String name) {
    return scan(name, null);
  }

  final List<Integer> findAll(String name) {
    List<Integer> bodies = new ArrayList<>();
    scan(name, bodies);
    return bodies;
  }

  private int scan(String name, @Nullable List<Integer> matches) {
    int found = ABSENT;
    int header = start + 2;
    for (int left = u2(bytes, start); left > 0; left--) {
      int body = header + HEADER_SIZE;
      if (pool.utf8At(header).equals(name) && isDefined(name, pool.majorVersion())) {
        found = body;
        if (matches != null) {
          matches.add(body);
        }
      }
      header = body + length(body);
    }
    return found;
  }

  final int length(int body) {
    return s4(bytes, body - 4);
  }

  final byte @Nullable [] copyOf(String name) {
    int body = find(name);
    return body == ABSENT ? null : Arrays.copyOfRange(bytes, body, body + length(body));
  }

  /** The text of an attribute that holds one Utf8 index. */
  final @Nullable String textOf(String name) {
    int body = find(name);
    return body == ABSENT ? null : pool.utf8At(body);
  }

  /** The offsets of the rows of a counted table; none if the table is absent. */
  final int[] rows(int table, int rowSize) {
    int[] rows = new int[table == ABSENT ? 0 : u2(bytes, table)];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = table + 2 + i * rowSize;
    }
    return rows;
  }

  /** A counted table of pool indices. */
  final List<Integer> indices(int table) {
    List<Integer> indices = new ArrayList<>();
    for (int row : rows(table, 2)) {
      indices.add(u2(bytes, row));
    }
    return List.copyOf(indices);
  }

  /** The names in a counted table of Class indices. */
  final List<String> classNames(int table) {
    List<String> names = new ArrayList<>();
    for (int row : rows(table, 2)) {
      names.add(pool.className(u2(bytes, row)));
    }
    return List.copyOf(names);
  }
}
