// jars: luaj
import org.luaj.vm2.lib.jse.JsePlatform;

/** Runs a simulation in Lua, on the interpreter of LuaJ. */
public class Lua {
  static final int SEED = 0;

  static final String SCRIPT =
      """
    local function next() seed = (seed * 1103 + 12345) % 65536; return seed end
    local Ship = {}; Ship.__index = Ship
    function Ship.new(i) return setmetatable({name = 'ship' .. i, x = next() % 100, cargo = {}}, Ship) end
    function Ship:sail() self.x = (self.x + next() % 7) % 100; table.insert(self.cargo, self.x) end
    local fleet, ports = {}, {}
    for i = 1, 200 do fleet[i] = Ship.new(i) end
    for day = 1, 500 do
      for _, ship in ipairs(fleet) do
        ship:sail()
        local port = string.format('p%02d', ship.x)
        ports[port] = (ports[port] or 0) + #ship.name:gsub('%d', '##')
      end
      table.sort(fleet, function(a, b) return a.x < b.x or a.x == b.x and a.name < b.name end)
    end
    return fleet[1].name .. ' ' .. #fleet[1].cargo .. ' ' .. tostring(ports['p42'])
    """;

  public static void main(String[] args) {
    System.out.println(JsePlatform.standardGlobals().load("seed = " + SEED + "\n" + SCRIPT).call());
  }
}
