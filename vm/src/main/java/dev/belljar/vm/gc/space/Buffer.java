package dev.belljar.vm.gc.space;

/** The bytes that one worker copies objects into, from top to end. */
public final class Buffer {
  public long top;
  public long end;

  public boolean fits(long size) {
    return size <= end - top;
  }

  void set(long start, long limit) {
    top = start;
    end = limit;
  }
}
