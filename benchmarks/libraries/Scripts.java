import clojure.java.api.Clojure;
import clojure.lang.IFn;
import java.util.Map;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;

/** Dynamic languages, which compile their programs to classes at run time. */
public final class Scripts {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(args, Map.of("rhino", () -> JavaScript.run(), "clojure", () -> Lisp.run()));
  }

  static final class JavaScript {
    private static final String SOURCE =
        """
        function Account(name) { this.name = name; this.balance = 0; this.history = []; }
        Account.prototype.add = function (amount) {
          this.balance += amount;
          this.history.push(amount);
        };
        (function () {
          var accounts = {}, seed = 7;
          for (var i = 0; i < 20000; i++) {
            seed = seed * 16807 % 2147483647;
            var name = 'account' + seed % 300;
            (accounts[name] || (accounts[name] = new Account(name))).add(seed % 200 - 90);
          }
          return Object.keys(accounts).map(key => accounts[key])
            .sort((a, b) => a.balance - b.balance || (a.name < b.name ? -1 : 1))
            .map(a => a.name.toUpperCase() + ':' + a.history.filter(x => x > 0).length)
            .join();
        })
        """;
    private static final Context CONTEXT = Context.enter();
    private static final Scriptable SCOPE = CONTEXT.initStandardObjects();
    private static final Function LEDGER =
        (Function) CONTEXT.evaluateString(SCOPE, SOURCE, "ledger.js", 1, null);

    static long run() {
      return LEDGER.call(CONTEXT, SCOPE, SCOPE, new Object[0]).toString().hashCode();
    }
  }

  static final class Lisp {
    private static final String SOURCE =
        """
        (defn visits [n]
          (for [seed (take n (iterate #(mod (* % 16807) 2147483647) 7))]
            {:user (mod seed 500) :page (str "/page/" (mod seed 37)) :millis (mod seed 900)}))
        (fn []
          (->> (visits 10000)
               (filter #(> (:millis %) 50))
               (reduce (fn [pages {:keys [user page millis]}]
                         (-> pages
                             (update-in [page :users] (fnil conj #{}) user)
                             (update-in [page :millis] (fnil + 0) millis)))
                       (sorted-map))
               (mapv (fn [[page seen]] [page (count (:users seen)) (:millis seen)]))
               hash))
        """;
    private static final IFn REPORT =
        (IFn) Clojure.var("clojure.core", "load-string").invoke(SOURCE);

    static long run() {
      return ((Number) REPORT.invoke()).longValue();
    }
  }
}
