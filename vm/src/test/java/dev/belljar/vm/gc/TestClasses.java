package dev.belljar.vm.gc;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** One class of every shape that the collector tells apart. */
final class TestClasses {
  final ClassTable table = new ClassTable();
  final VmClass object = load("java/lang/Object", null);
  final VmClass mirror = load("java/lang/Class", object);
  final VmClass reference = load("java/lang/ref/Reference", object);
  final VmClass soft = load("java/lang/ref/SoftReference", reference);
  final VmClass weak = load("java/lang/ref/WeakReference", reference);
  final VmClass finalizer = load("java/lang/ref/FinalReference", reference);
  final VmClass phantom = load("java/lang/ref/PhantomReference", reference);
  final VmClass pair = generate("Pair", object, 2, 1);
  final VmClass derived = generate("Derived", pair, 3, 2);
  final VmClass wide = generate("Wide", derived, 150, 1);
  final VmClass objectArray;
  final VmClass byteArray;

  TestClasses() {
    table.setArraySupertypes(object, List.of());
    objectArray = table.arrayOf(object);
    byteArray = table.arrayOf(table.definePrimitive(Kind.BYTE));
  }

  private VmClass load(String name, VmClass superclass) {
    try (InputStream in = Object.class.getResourceAsStream("/" + name + ".class")) {
      return define(in.readAllBytes(), superclass);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  VmClass generate(String name, VmClass superclass, int references, int longs) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, superclass.name(), null);
    for (int i = 0; i < references + longs; i++) {
      writer.visitField(0, "f" + i, i < references ? "Ljava/lang/Object;" : "J", null, null);
    }
    return define(writer.toByteArray(), superclass);
  }

  private VmClass define(byte[] bytes, VmClass superclass) {
    return table.define(
        ClassFileParser.parseTrusted(bytes),
        false,
        Origin.BOOT_LOADER,
        null,
        superclass,
        List.of());
  }
}
