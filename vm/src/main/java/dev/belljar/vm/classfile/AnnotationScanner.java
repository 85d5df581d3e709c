package dev.belljar.vm.classfile;

/**
 * Looks for an annotation in a RuntimeVisibleAnnotations attribute (JVMS 4.7.16). Loading does not
 * check annotations, so the scan gives up at the first thing that is malformed or nested too deep.
 */
final class AnnotationScanner {
  private static final int MAX_DEPTH = 32;

  private final ConstantPool pool;
  private final int end;
  private int position;

  AnnotationScanner(ConstantPool pool, int start, int end) {
    this.pool = pool;
    this.position = start;
    this.end = end;
  }

  boolean contains(String descriptor) {
    for (int left = nextU2(); left > 0 && position < end; left--) {
      int type = nextU2();
      if (pool.tag(type) == ConstantPool.UTF8 && pool.utf8(type).equals(descriptor)) {
        return true;
      }
      skipValues(true, 0);
    }
    return false;
  }

  private void skipValues(boolean named, int depth) {
    for (int left = nextU2(); left > 0 && position < end; left--) {
      position += named ? 2 : 0;
      int tag = position < end && depth < MAX_DEPTH ? pool.bytes[position++] : 0;
      switch (tag) {
        case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c' -> position += 2;
        case 'e' -> position += 4;
        case '[' -> skipValues(false, depth + 1);
        case '@' -> {
          position += 2;
          skipValues(true, depth + 1);
        }
        default -> position = end;
      }
    }
  }

  private int nextU2() {
    position += 2;
    return position <= end ? BigEndian.u2(pool.bytes, position - 2) : 0;
  }
}
