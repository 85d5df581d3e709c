package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.MethodInfo;

/** Sees the types that the checker has before each instruction of a class with stack maps. */
public interface FrameListener {
  void before(MethodInfo method, int bci, String locals, String stack);
}
