package dev.belljar.vm.classes;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.classfile.format.ClassFileParser;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

class SharedLinksTest {
  private static final int PLUGIN_LOADER = Origin.APP_LOADER + 1;

  @Test
  void whatAProgramsLoaderFindsElsewhereIsNotSharedAmongIsolates() {
    ClassTable engine = new ClassTable();
    VmClass jdk = define(engine, "java/util/Thing", Origin.BOOT_LOADER);
    ClassTable snapshot = new ClassTable(engine);
    VmClass application = define(snapshot, "Library", Origin.APP_LOADER);
    VmClass plugin = define(snapshot, "Plugin", PLUGIN_LOADER);
    VmClass neighbour = define(snapshot, "Helper", PLUGIN_LOADER);
    assertTrue(plugin.mayShareLinkTo(application), "before the freeze there is one isolate");

    VmClass later = define(new ClassTable(snapshot), "Later", Origin.APP_LOADER);
    assertFalse(plugin.mayShareLinkTo(application));
    assertFalse(application.mayShareLinkTo(plugin));
    assertFalse(application.mayShareLinkTo(later));
    assertTrue(plugin.mayShareLinkTo(neighbour));
    assertTrue(plugin.mayShareLinkTo(jdk));
    assertTrue(later.mayShareLinkTo(plugin));
  }

  private static VmClass define(ClassTable table, String name, int loaderId) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V21, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    return table.define(
        ClassFileParser.parseTrusted(writer.toByteArray()), false, loaderId, null, null, List.of());
  }
}
