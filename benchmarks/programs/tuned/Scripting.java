// jars: rhino
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/** Runs a script on Rhino, which compiles it to classes. */
public class Scripting {
  static final int SEED = 0;

  static final String SCRIPT =
      """
    function next() { return seed = (seed * 1103 + 12345) % 65536; }
    function Account(name) { this.name = name; this.entries = []; }
    Account.prototype.balance = function () { return this.entries.reduce((a, b) => a + b.sum, 0); };
    var accounts = {};
    for (var i = 0; i < 40000; i++) {
      var name = 'user-' + next() % 300;
      (accounts[name] = accounts[name] || new Account(name)).entries.push({sum: next() % 200 - 90});
    }
    var copy = JSON.parse(JSON.stringify(accounts));
    Object.keys(copy).map(key => accounts[key]).sort((a, b) => a.balance() - b.balance()).slice(0, 5)
      .map(each => each.name.replace(/(\\w+)-(\\d+)/, '$2.$1') + '=' + each.balance()).join(' ');
    """;

  public static void main(String[] args) {
    try (Context context = Context.enter()) {
      context.setLanguageVersion(Context.VERSION_ES6);
      Scriptable scope = context.initStandardObjects();
      System.out.println(
          context.evaluateString(scope, "var seed = " + SEED + ";" + SCRIPT, "ledger", 1, null));
    }
  }
}
