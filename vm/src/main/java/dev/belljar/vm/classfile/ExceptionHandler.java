package dev.belljar.vm.classfile;

/**
 * A row of a method's exception table (JVMS 4.7.3).
 *
 * @param endPc the first offset that is no longer covered
 * @param catchTypeIndex the pool index of the class caught, or 0 for any
 */
public record ExceptionHandler(int startPc, int endPc, int handlerPc, int catchTypeIndex) {
  public boolean covers(int bci) {
    return bci >= startPc && bci < endPc;
  }
}
