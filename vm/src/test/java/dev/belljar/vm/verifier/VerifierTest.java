package dev.belljar.vm.verifier;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Label;

/** What the verifier says and loads, and that no class can make it work without end. */
class VerifierTest {
  private static final String TOO_COMPLEX = "Class Probe is too complex to verify";

  @Test
  void errorNamesMethodOffsetLineAndTypes() {
    assertEquals(
        """
        Bad type on operand stack
        Exception Details:
          Location:
            Probe.run()V @1: athrow
          Reason:
            Type integer (current frame, stack[0]) is not assignable to 'java/lang/Throwable'
          Source:
            Probe.java, line 7
          Current Frame:
            locals: { }
            stack: { integer }
        """,
        failureOf(throwsAnInt(V17)).getMessage());
  }

  @Test
  void errorInOldClassHasTheSameDetails() {
    String message = failureOf(throwsAnInt(V1_4)).getMessage();
    assertTrue(
        message.startsWith(
            "(class: Probe, method: run signature: ()V) Expecting to find object on stack\n"),
        message);
    for (String detail :
        List.of(
            "@1: athrow", "line 7", "Type integer is not assignable to 'java/lang/Throwable'")) {
      assertTrue(message.contains(detail), message);
    }
  }

  private static byte[] throwsAnInt(int version) {
    return Probe.of(
        version,
        1,
        0,
        code -> {
          code.visitLineNumber(7, Probe.mark(code));
          code.visitInsn(ICONST_0);
          code.visitInsn(ATHROW);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {V1_5, V1_6, V1_7})
  void stackMapsMayBeMissingUpToVersion50(int version) {
    byte[] bytes = Probe.of(version, 0, 0, code -> code.visitJumpInsn(GOTO, Probe.mark(code)));
    Verdict verdict = Verdict.ofBelljar(Corpus.NOTHING, bytes);
    assertEquals(version <= V1_6, verdict.isAccepted());
    assertEquals(Verdict.ofHotSpot(Corpus.NOTHING, bytes).orElseThrow(), verdict);
  }

  @ParameterizedTest
  @ValueSource(ints = {V1_4, V17})
  void loadsWhatHotSpotLoadsInItsOrder(int version) {
    byte[] bytes =
        Probe.of(
            version,
            2,
            0,
            code -> {
              code.visitFieldInsn(GETSTATIC, "Absent", "a", "Ljava/util/Stack;");
              code.visitFieldInsn(GETSTATIC, "Absent", "b", "[Ljava/lang/Long;");
              code.visitMethodInsn(
                  INVOKESTATIC,
                  "Absent",
                  "m",
                  "(Ljava/util/Vector;[Ljava/lang/Number;)LAbsent;",
                  false);
              code.visitFieldInsn(PUTSTATIC, "Absent", "c", "Ljava/util/List;");
              code.visitInsn(RETURN);
            });
    Verdict verdict = Verdict.ofBelljar(Corpus.NOTHING, bytes);
    assertEquals(5, verdict.loads().size());
    assertEquals(Verdict.ofHotSpot(Corpus.NOTHING, bytes).orElseThrow(), verdict);
  }

  @ParameterizedTest
  @ValueSource(ints = {V1_4, V17})
  void givesUpOnManyInstructionsUnderManyHandlers(int version) {
    byte[] bytes =
        Probe.of(
            version,
            1,
            0,
            code -> {
              Label start = new Label();
              Label end = new Label();
              repeat(30_000, _ -> code.visitTryCatchBlock(start, end, end, null));
              code.visitLabel(start);
              repeat(60_000, _ -> code.visitInsn(NOP));
              code.visitInsn(RETURN);
              code.visitLabel(end);
              code.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
              code.visitInsn(ATHROW);
            });
    assertTrue(failureOf(bytes).getMessage().startsWith(TOO_COMPLEX));
  }

  @Test
  void givesUpOnManyStatesOfManyLocals() {
    byte[] bytes =
        Probe.of(
            V1_4,
            1,
            65_535,
            code -> {
              repeat(
                  10_000,
                  i -> {
                    code.visitInsn(ICONST_0);
                    code.visitVarInsn(ISTORE, 65_534 - i);
                  });
              code.visitInsn(RETURN);
            });
    assertTrue(failureOf(bytes).getMessage().startsWith(TOO_COMPLEX));
  }

  @Test
  void givesUpOnManyLargeStackMapFrames() {
    Object[] locals = Collections.nCopies(60_000, TOP).toArray();
    byte[] bytes =
        Probe.of(
            V17,
            0,
            65_535,
            code -> {
              code.visitFrame(F_FULL, locals.length, locals, 0, null);
              repeat(
                  10_000,
                  i -> {
                    code.visitInsn(NOP);
                    code.visitFrame(i % 2 == 0 ? F_CHOP : F_APPEND, 1, locals, 0, null);
                  });
              code.visitInsn(RETURN);
            });
    assertTrue(failureOf(bytes).getMessage().startsWith(TOO_COMPLEX));
  }

  /** Each subroutine calls the next one twice, so expansion would double forty times. */
  @Test
  void refusesToExpandSubroutinesWithoutLimit() {
    byte[] bytes =
        Probe.of(
            V1_4,
            1,
            41,
            code -> {
              repeat(
                  40,
                  level -> {
                    Label next = new Label();
                    code.visitJumpInsn(JSR, next);
                    code.visitJumpInsn(JSR, next);
                    if (level == 0) {
                      code.visitInsn(RETURN);
                    } else {
                      code.visitVarInsn(RET, level - 1);
                    }
                    code.visitLabel(next);
                    code.visitVarInsn(ASTORE, level);
                  });
              code.visitVarInsn(RET, 39);
            });
    ClassFile verified = CorpusHierarchy.verify(Corpus.NOTHING, bytes);
    LinkageFailure failure = assertThrows(LinkageFailure.class, () -> Decoding.exercise(verified));
    assertEquals(
        "A method is too large once its jsr subroutines are expanded", failure.getMessage());
  }

  private static void repeat(int count, IntConsumer action) {
    IntStream.range(0, count).forEach(action);
  }

  private static LinkageFailure failureOf(byte[] bytes) {
    LinkageFailure failure =
        assertThrows(LinkageFailure.class, () -> CorpusHierarchy.verify(Corpus.NOTHING, bytes));
    assertEquals(LinkageFailure.VERIFY_ERROR, failure.errorClass());
    return failure;
  }
}
