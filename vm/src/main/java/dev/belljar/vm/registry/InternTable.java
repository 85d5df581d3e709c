package dev.belljar.vm.registry;

import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's interned strings, held weakly. It keeps only references and hashes, so it is small
 * beside the strings themselves.
 */
public final class InternTable {
  // Open addressing. A slot with a hash but no string is one whose string has died.
  private int[] hashes;
  private int[] strings;
  private int occupied;

  /** The snapshot's table, whose strings neither move nor die. */
  private final @Nullable InternTable inherited;

  InternTable(@Nullable InternTable inherited) {
    this.inherited = inherited;
    hashes = new int[inherited == null ? 4096 : 128];
    strings = new int[hashes.length];
  }

  /**
   * @param hasText tells whether a guest's string has the text
   */
  public synchronized @Ref int find(String text, IntPredicate hasText) {
    return find(hashOf(text), hasText);
  }

  private @Ref int find(int hash, IntPredicate hasText) {
    int mask = hashes.length - 1;
    for (int i = hash & mask; hashes[i] != 0; i = (i + 1) & mask) {
      if (hashes[i] == hash && strings[i] != 0 && hasText.test(strings[i])) return strings[i];
    }
    return inherited == null ? 0 : inherited.find(hash, hasText);
  }

  /** Interns a string that has the given content, unless an equal one got there first. */
  public synchronized @Ref int add(String text, IntPredicate hasText, @Ref int string) {
    int known = find(text, hasText);
    if (known != 0) return known;
    if (2 * occupied >= hashes.length) rebuild();
    insert(hashOf(text), string);
    return string;
  }

  private void insert(int hash, @Ref int string) {
    int mask = hashes.length - 1;
    int i = hash & mask;
    while (hashes[i] != 0) i = (i + 1) & mask;
    hashes[i] = hash;
    strings[i] = string;
    occupied++;
  }

  private void rebuild() {
    int[] oldHashes = hashes;
    int[] oldStrings = strings;
    int live = 0;
    for (int string : oldStrings) if (string != 0) live++;
    hashes = new int[Math.max(1024, Integer.highestOneBit(live + live / 2) * 4)];
    strings = new int[hashes.length];
    occupied = 0;
    for (int i = 0; i < oldStrings.length; i++)
      if (oldStrings[i] != 0) insert(oldHashes[i], oldStrings[i]);
  }

  private static int hashOf(String text) {
    int mixed = text.hashCode() * 0x9E3779B1;
    return mixed ^ mixed >>> 15 | Integer.MIN_VALUE;
  }

  void updateReferences(IntUnaryOperator update) {
    for (int i = 0; i < strings.length; i++)
      if (strings[i] != 0) strings[i] = update.applyAsInt(strings[i]);
  }

  void writeTo(ImageWriter out) {
    out.writeInts(hashes);
    out.writeInts(strings);
  }

  /** The result is only for inheriting. */
  static InternTable readFrom(ImageReader in) {
    InternTable table = new InternTable(null);
    table.hashes = in.readInts();
    table.strings = in.readInts();
    return table;
  }
}
