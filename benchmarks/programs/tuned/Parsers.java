// jars: antlr ST4 org.abego icu4j
import java.util.List;
import java.util.Random;
import org.antlr.v4.codegen.CodeGenerator;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.tool.Grammar;

/** Generates a parser with ANTLR, and parses a text with the same grammar. */
public class Parsers {
  static final int SEED = 0;

  static final String GRAMMAR =
      """
    grammar Tiny;
    program : statement* EOF ;
    statement : 'let' NAME '=' value ';' | 'if' value block ('else' block)? | 'while' value block | value ';' ;
    block : '{' statement* '}' ;
    value : value '(' (value (',' value)*)? ')' | '-' value | value ('*' | '/') value
          | value ('+' | '-') value | value ('<' | '==') value | NAME | NUMBER | '(' value ')' ;
    NAME : [a-z] [a-z0-9]* ;
    NUMBER : [0-9]+ ('.' [0-9]+)? ;
    SPACE : [ \\n]+ -> skip ;
    """;

  static String value(Random random, int depth) {
    if (depth == 0)
      return random.nextBoolean() ? "x" + random.nextInt(99) : random.nextInt(99) + ".5";
    String form = List.of("%s + %s", "%s * -%s", "f(%s, %s)", "(%s < %s)").get(random.nextInt(4));
    return form.formatted(value(random, depth - 1), value(random, random.nextInt(depth)));
  }

  public static void main(String[] args) throws Exception {
    Grammar grammar = new Grammar(GRAMMAR);
    String parserSource = CodeGenerator.create(grammar).generateParser().render();
    String lexerSource = CodeGenerator.create(grammar.getImplicitLexer()).generateLexer().render();
    Random random = new Random(SEED);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 5000; i++)
      text.append("if " + value(random, 2) + " { let y = " + value(random, 4) + "; }\n");
    ParserInterpreter parser =
        grammar.createParserInterpreter(
            new CommonTokenStream(
                grammar.createLexerInterpreter(CharStreams.fromString(text.toString()))));
    String tree = parser.parse(grammar.getRule("program").index).toStringTree(parser);
    System.out.println(
        parserSource.lines().count() + " " + lexerSource.lines().count() + " " + tree.hashCode());
  }
}
