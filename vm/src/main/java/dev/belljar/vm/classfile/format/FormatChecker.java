package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.format.FormatReader.plainError;
import static org.objectweb.asm.Opcodes.V12;
import static org.objectweb.asm.Opcodes.V25;

import dev.belljar.vm.classfile.AccessFlags;
import dev.belljar.vm.classfile.BigEndian;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks a class file from end to end and makes the checks of JVMS 4.8. Where the specification and
 * HotSpot differ, as over attributes that are never looked at, HotSpot decides.
 */
final class FormatChecker {
  private static final int MAGIC = 0xcafebabe;
  private static final int OLDEST_VERSION = 45;
  private static final int NEWEST_VERSION = V25;
  private static final int PREVIEW_MINOR_VERSION = 0xffff;
  private static final String OBJECT = "java/lang/Object";

  private final FormatReader reader;
  private final ConstantPool pool;
  private final NameChecker names;

  private FormatChecker(FormatReader reader, ConstantPool pool) {
    this.reader = reader;
    this.pool = pool;
    this.names = new NameChecker(reader, pool);
  }

  /** Checks a whole file and returns its pool, whose texts are mostly decoded by then. */
  static ConstantPool check(byte[] bytes, @Nullable String expectedName, boolean previewEnabled) {
    FormatReader reader =
        new FormatReader(bytes, expectedName == null ? "<Unknown>" : expectedName);
    reader.expect(8);
    int magic = reader.u4();
    reader.require(magic == MAGIC, "Incompatible magic value %s", magic);
    int minor = reader.u2();
    int major = reader.u2();
    if (major < OLDEST_VERSION || major > NEWEST_VERSION || (major >= V12 && minor != 0)) {
      checkUnusualVersion(reader.className(), major, minor, previewEnabled);
    }
    ConstantPool pool = PoolChecker.read(reader, major);
    new FormatChecker(reader, pool).checkClass();
    return pool;
  }

  private static void checkUnusualVersion(
      String name, int major, int minor, boolean previewEnabled) {
    String version = "(class file version " + major + "." + minor + ")";
    String message;
    if (major < OLDEST_VERSION) {
      message = name + " " + version + " was compiled with an invalid major version";
    } else if (major > NEWEST_VERSION) {
      message =
          name
              + " has been compiled by a more recent version of the Java Runtime "
              + version
              + ", this version of the Java Runtime only recognizes class file versions up to "
              + NEWEST_VERSION
              + ".0";
    } else if (minor != PREVIEW_MINOR_VERSION) {
      message = name + " " + version + " was compiled with an invalid non-zero minor version";
    } else if (major != NEWEST_VERSION) {
      message =
          name
              + " "
              + version
              + " was compiled with preview features that are unsupported."
              + " This version of the Java Runtime only recognizes preview features for class file version "
              + NEWEST_VERSION
              + "."
              + minor;
    } else if (!previewEnabled) {
      message =
          "Preview features are not enabled for "
              + name
              + " "
              + version
              + ". Try running with '--enable-preview'";
    } else {
      return;
    }
    throw new LinkageFailure("java/lang/UnsupportedClassVersionError", message);
  }

  private void checkClass() {
    // A module descriptor is reported as such, so its constants are faulted only after its flags.
    PoolChecker poolChecker = new PoolChecker(reader, pool, names);
    int moduleTag = poolChecker.moduleTag();
    if (moduleTag == 0) {
      poolChecker.check();
    }
    reader.expect(8);
    int flags = AccessFlags.ofClass(reader.u2(), pool.majorVersion());
    ClassAttributeChecker attributes = new ClassAttributeChecker(reader, pool, names, flags);
    attributes.checkClassFlags(flags);
    reader.require(moduleTag == 0, "Unknown constant tag %s", moduleTag);

    String name = nextClass("Invalid this class index %s in constant pool", "Bad class name");
    reader.nameClass(name);
    String superName = nextSuperclass(name);
    int interfaceCount = checkInterfaces();
    new MemberChecker(reader, pool, names, Modifier.isInterface(flags)).checkMembers();
    attributes.checkAttributes();
    if (reader.position() != reader.bytes.length) {
      throw plainError("Extra bytes at the end of class file " + name);
    }
    reader.require(
        interfaceCount == 0 || !name.equals(OBJECT),
        "java.lang.Object cannot implement an interface");
    reader.require(
        !Modifier.isInterface(flags) || OBJECT.equals(superName),
        "Interfaces must have java.lang.Object as superclass");
  }

  private @Nullable String nextSuperclass(String name) {
    if (name.equals(OBJECT) && BigEndian.u2(reader.bytes, reader.position()) == 0) {
      reader.skip(2);
      return null;
    }
    return nextClass("Invalid superclass index %s", "Bad superclass name");
  }

  private int checkInterfaces() {
    int count = reader.u2();
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < count; i++) {
      String name =
          nextClass("Interface name has bad constant pool index %s", "Bad interface name");
      if (!seen.add(name)) {
        throw reader.error("Duplicate interface name \"" + name + "\"");
      }
    }
    return count;
  }

  private String nextClass(String ifNotClass, String ifArray) {
    int index = reader.u2();
    reader.require(pool.tag(index) == ConstantPool.CLASS, ifNotClass, index);
    String name = pool.className(index);
    reader.require(!name.startsWith("["), ifArray);
    return name;
  }
}
