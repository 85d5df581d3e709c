// needs: com.ibm.icu:icu4j:77.1
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.text.Transliterator;
import com.ibm.icu.util.ULocale;
import java.util.stream.Stream;

/** Transliterates, collates and spells out numbers from ICU's binary tables. */
public class Icu {
  public static void main(String[] args) {
    var toAscii = Transliterator.getInstance("Any-Latin; Latin-ASCII");
    System.out.println(toAscii.transliterate("Αθήνα Москва 北京"));
    var swedish = Collator.getInstance(new ULocale("sv"));
    System.out.println(
        Stream.of("ör", "zon", "al").sorted(swedish).map(toAscii::transform).toList());
    var words = new RuleBasedNumberFormat(ULocale.FRENCH, RuleBasedNumberFormat.SPELLOUT);
    System.out.println(words.format(1_999));
  }
}
