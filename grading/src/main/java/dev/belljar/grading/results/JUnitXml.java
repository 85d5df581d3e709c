package dev.belljar.grading.results;

import dev.belljar.grading.course.Grade;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.trial.TestResult;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes a grade in the format of Ant's JUnit task, with a suite for each class. */
final class JUnitXml {
  /** XML 1.0 has no way to write these characters. */
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private final XMLStreamWriter xml;

  private JUnitXml(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static void write(OutputStream out, Grade grade) throws IOException {
    try {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      new JUnitXml(xml).write(grade);
      xml.flush();
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void write(Grade grade) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    startSuite("testsuites", grade.submission(), grade.results());
    var classes =
        grade.results().stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.className().isEmpty() ? grade.submission() : each.className(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (var suite : classes.entrySet()) {
      startSuite("testsuite", suite.getKey(), suite.getValue());
      for (TestResult result : suite.getValue()) write(suite.getKey(), result);
      xml.writeEndElement();
    }
    xml.writeEndDocument();
  }

  private void startSuite(String element, String name, List<TestResult> results)
      throws XMLStreamException {
    start(element);
    attribute("name", name);
    attribute("tests", results.size());
    attribute("failures", count(results, "failure"));
    attribute("errors", count(results, "error"));
    attribute("skipped", count(results, "skipped"));
    time(results);
  }

  private void write(String className, TestResult result) throws XMLStreamException {
    start("testcase");
    attribute("classname", className);
    attribute("name", result.name().isEmpty() ? className : result.name());
    time(List.of(result));
    if (result.verdict() != Verdict.PASSED) {
      start(elementOf(result.verdict()));
      attribute("message", result.message());
      if (result.verdict() != Verdict.SKIPPED) attribute("type", result.verdict());
      xml.writeCharacters(legal(result.trace().isEmpty() ? result.message() : result.trace()));
      xml.writeEndElement();
    }
    text("system-out", result.stdout());
    text("system-err", result.stderr());
    xml.writeEndElement();
  }

  private static String elementOf(Verdict verdict) {
    return switch (verdict) {
      case PASSED -> "";
      case FAILED -> "failure";
      case SKIPPED -> "skipped";
      default -> "error";
    };
  }

  private static long count(List<TestResult> results, String element) {
    return results.stream().filter(each -> elementOf(each.verdict()).equals(element)).count();
  }

  private void time(List<TestResult> results) throws XMLStreamException {
    long millis = results.stream().mapToLong(each -> each.usage().wallTime().toMillis()).sum();
    attribute("time", BigDecimal.valueOf(millis, 3));
  }

  private void text(String element, String text) throws XMLStreamException {
    if (text.isEmpty()) return;
    start(element);
    xml.writeCharacters(legal(text));
    xml.writeEndElement();
  }

  private void start(String element) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
  }

  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, legal(value.toString()));
  }

  private static String legal(String text) {
    return ILLEGAL.matcher(text).replaceAll("\uFFFD");
  }
}
