package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Backlog;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.linker.SpunCallSites;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.NameIndex;
import dev.belljar.vm.registry.ImageClasses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes of a boot image. One of the JDK's is stored as its name, and one that was generated
 * with its bytes. Each record is read when its class is first needed, which most never are.
 *
 * <pre>
 * record: | overridden methods | spun sites | kind | what that kind needs |
 * </pre>
 */
final class StoredClasses implements Backlog {
  private static final int NAMED = 0;
  private static final int ARRAY = 1;
  private static final int GENERATED = 2;

  /** A spun site is its offset in the mirror, and its entry's class id and method index. */
  private static final int SITE_SIZE = 3;

  private final ImageClasses image;
  private final ClassTable table;
  private final NameIndex ids;
  private final ImageReader records;

  /** By class id; zero where there is no class. */
  private final int[] positions;

  private final int start;

  private StoredClasses(
      ImageClasses image,
      ClassTable table,
      NameIndex ids,
      ImageReader records,
      int[] positions,
      int start) {
    this.image = image;
    this.table = table;
    this.ids = ids;
    this.records = records;
    this.positions = positions;
    this.start = start;
  }

  /** Keeps the stored ids in the engine's table, and returns the table of the frozen isolate. */
  static ClassTable readFrom(ImageReader in, ImageClasses image) {
    NameIndex ids = NameIndex.readFrom(in);
    int[] positions = in.readInts();
    int start = in.skipBytes();
    image.table().setBacklog(new StoredClasses(image, image.table(), ids, in, positions, start));
    ClassTable own = new ClassTable(image.table());
    own.setBacklog(new StoredClasses(image, own, NameIndex.EMPTY, in, positions, start));
    return own;
  }

  static void write(ImageWriter out, ClassTable classes) {
    ImageWriter records = new ImageWriter();
    records.writeInt(0); // So that no record is at zero.
    Map<String, Integer> ids = new HashMap<>();
    int[] positions = new int[classes.idLimit()];
    int last = 0;
    for (int id = 1; id < positions.length; id++) {
      VmClass type = classes.find(id);
      if (type == null) continue;
      last = id;
      if (type.isOfImage() && !type.isHidden()) ids.put(type.name(), id);
      positions[id] = records.position();
      writeRecord(records, type);
    }
    NameIndex.of(ids).writeTo(out);
    out.writeInts(Arrays.copyOf(positions, (last | 1) + 1));
    out.writeBytes(records.toBytes());
  }

  private static void writeRecord(ImageWriter out, VmClass type) {
    out.writeInts(
        Arrays.stream(type.methods())
            .filter(method -> method.overridden)
            .map(VmMethod::index)
            .toList());
    List<Integer> sites = new ArrayList<>();
    SpunCallSites.entriesOf(type)
        .forEach(
            (offset, entry) ->
                Collections.addAll(sites, offset, entry.holder().id(), entry.index()));
    out.writeInts(sites);
    if (type.isArray()) {
      out.writeInt(ARRAY);
      out.writeInt(type.component().id());
    } else if (type.isOfImage() && !type.isHidden()) {
      out.writeInt(NAMED);
      out.writeString(type.name());
      return;
    } else {
      out.writeInt(GENERATED);
      writeGenerated(out, type);
    }
    out.writeInt(type.isOfImage() ? 0 : idOrZero(type.existingArrayClass()));
  }

  private static void writeGenerated(ImageWriter out, VmClass type) {
    out.writeBytes(type.file().bytes());
    out.writeString(type.file().name());
    out.writeInt(idOrZero(type.superclass()));
    out.writeInts(type.interfaces().stream().map(VmClass::id).toList());
    out.writeBoolean(type.isHidden());
    out.writeInt(type.loaderId());
    out.writeNullableString(type.origin().imageModule());
    out.writeBoolean(type.isVerified());
    out.writeInt(idOrZero(type.nestHost()));
  }

  private static int idOrZero(@Nullable VmClass type) {
    return type == null ? 0 : type.id();
  }

  @Override
  public int idLimit() {
    return positions.length;
  }

  @Override
  public int idOf(String name) {
    return ids.get(name);
  }

  @Override
  public void define(int id) {
    if (positions[id] == 0) return;
    ImageReader in = recordOf(id);
    in.skipBytes();
    in.skipBytes();
    int kind = in.readInt();
    if (kind == NAMED) {
      image.require(in.readString());
      return;
    }
    if (kind == ARRAY) table.createArray(table.get(in.readInt()), id);
    else defineGenerated(in, id);
    // A descendant that found none would make a second one.
    int arrayId = in.readInt();
    if (arrayId != 0) table.get(arrayId);
  }

  private void defineGenerated(ImageReader in, int id) {
    ClassFile file = ClassFileParser.parseTrusted(in.readBytes()).renamed(in.readString());
    VmClass superclass = table.get(in.readInt());
    List<VmClass> interfaces = new ArrayList<>();
    for (int each : in.readInts()) interfaces.add(table.get(each));
    VmClass type =
        table.defineAt(
            id,
            file,
            in.readBoolean(),
            in.readInt(),
            in.readNullableString(),
            superclass,
            List.copyOf(interfaces));
    if (in.readBoolean()) type.markVerified();
    int nestHost = in.readInt();
    if (nestHost != 0) type.setNestHost(table.get(nestHost));
  }

  @Override
  public void recall(VmClass type) {
    for (int index : recordOf(type.id()).readInts()) type.methods()[index].markOverridden();
  }

  @Override
  public long spunEntry(VmClass caller, int mirrorOffset) {
    if (caller.id() >= positions.length || positions[caller.id()] == 0) return 0;
    ImageReader in = recordOf(caller.id());
    in.skipBytes();
    int[] sites = in.readInts();
    for (int i = 0; i < sites.length; i += SITE_SIZE) {
      if (sites[i] == mirrorOffset) return VmMethod.id(sites[i + 1], sites[i + 2]);
    }
    return 0;
  }

  private ImageReader recordOf(int id) {
    return records.at(start + positions[id]);
  }
}
