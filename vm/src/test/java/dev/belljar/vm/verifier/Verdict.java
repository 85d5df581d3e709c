package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.util.List;
import java.util.Optional;

/**
 * What became of a class file.
 *
 * @param error the internal name of the error's class; empty if the class was accepted
 * @param headline the first line of the error's message
 * @param loads the classes that its loader was asked for during verification, in order
 */
record Verdict(String error, String headline, List<String> loads) {
  /**
   * Empty if the class fails outside the format checks and the verifier, as for want of a
   * superclass.
   */
  static Optional<Verdict> ofHotSpot(Corpus corpus, byte[] bytes) {
    Sandbox sandbox = new Sandbox(corpus);
    Class<?> type;
    try {
      type = sandbox.define(bytes);
      sandbox.linkSupertypes(type);
    } catch (LinkageError | SecurityException e) {
      boolean isFormatCheck =
          e instanceof ClassFormatError || String.valueOf(e.getMessage()).contains("ACC_MODULE");
      return isFormatCheck ? Optional.of(of(e, List.of())) : Optional.empty();
    }
    try {
      Sandbox.link(type);
      return Optional.of(new Verdict("", "", sandbox.requests));
    } catch (LinkageError | SecurityException e) {
      // After verification, HotSpot's own analysis of subroutines gives up on a few odd methods.
      return e.getClass() == LinkageError.class
          ? Optional.empty()
          : Optional.of(of(e, sandbox.requests));
    }
  }

  /**
   * Our parser and verifier decide; a second sandbox does the loading that the verifier asks for.
   */
  static Verdict ofBelljar(Corpus corpus, byte[] bytes) {
    Sandbox sandbox = new Sandbox(corpus);
    try {
      ClassFile file = ClassFileParser.parse(bytes, null);
      sandbox.linkSupertypes(sandbox.define(bytes));
      Verifier.verify(file, new CorpusHierarchy(corpus, file, name -> load(sandbox, name)));
      Decoding.exercise(file);
      return new Verdict("", "", sandbox.requests);
    } catch (LinkageFailure failure) {
      return new Verdict(failure.errorClass(), headline(failure), sandbox.requests);
    } catch (ClassFormatError e) {
      return new Verdict("", "passed the format checks", List.of());
    } catch (LinkageError | SecurityException e) {
      return of(e, sandbox.requests);
    }
  }

  private static void load(Sandbox sandbox, String name) {
    try {
      Class.forName(name.replace('/', '.'), false, sandbox);
    } catch (ClassNotFoundException e) {
      throw new LinkageFailure(CorpusHierarchy.NOT_FOUND, name);
    }
  }

  private static Verdict of(Throwable error, List<String> loads) {
    return new Verdict(error.getClass().getName().replace('.', '/'), headline(error), loads);
  }

  private static String headline(Throwable error) {
    return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
  }

  boolean isAccepted() {
    return error.isEmpty();
  }
}
