// Uses a report as its reader would, and replaces the page with what it saw, one fact on each line.
const seen = [];
const see = (name, value) => seen.push(name + "=" + encodeURIComponent(value));
const firstRow = (id) => [...(byId(id).querySelector("tbody tr")?.cells ?? [])].map((cell) => cell.textContent).join(" | ");
const drawnTexts = (id) =>
  echarts.getInstanceByDom(byId(id)).getZr().storage.getDisplayList(true).filter((each) => each.type === "tspan");

function type(input, query) {
  input.value = query;
  input.dispatchEvent(new Event("input"));
}

function search(id, query) {
  type(byId(id).querySelector("input"), query);
  return firstRow(id);
}

function point(id, kind, x, y) {
  const canvas = byId(id).querySelector("canvas");
  const { left, top } = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent(kind, { bubbles: true, clientX: left + x, clientY: top + y }));
}

function press(id, ...keys) {
  byId(id).focus();
  for (const key of keys) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key }));
  return byId(id + "-readout").textContent;
}

function inFlame(label, ...kinds) {
  const box = drawnTexts("flame").find((each) => each.style.text.includes(label)).parent.__hostTarget.shape;
  for (const kind of kinds) point("flame", kind, box.x + box.width / 2, box.y + 8);
}

try {
  see("outcome", byId("outcome").textContent);
  see("failure", byId("failure").querySelector("pre").textContent.split("\n")[0]);
  see("heap", drawnTexts("heap-chart").map((each) => each.style.text).join(" | "));
  see("pauses", echarts.getInstanceByDom(byId("heap-chart")).getOption().series.map((each) => each.data.length > 0));
  see("loaders", byId("loader-tree").textContent);
  for (const name of ["Derived new", "Base", "Unused"]) see("load " + name, search("load-table", "Reported$" + name));
  see("load markup", search("load-table", "ONERROR"));
  see("load none", search("load-table", "no such class"));
  for (const name of ["char", "long", "int"]) see("site " + name, search("sites", name + "[] Reported.allocate"));
  search("sites", "");
  byId("sites").querySelectorAll("th button")[1].click();
  see("site kept", firstRow("sites"));
  see("compiled", search("compiled-table", "Reported.outer"));

  see("pause", search("pause-table", "System.gc"));
  see("cycle pause", search("pause-table", "remark"));
  see("phase", search("phase-table", "concurrent mark"));
  see("regions", byId("regions-key").textContent);
  see("old regions", byId("region-map").querySelectorAll(".region-O").length);
  type(byId("regions-time"), 0);
  see("first regions", byId("regions-key").textContent);
  see("heap keys", press("heap-chart", "End", "ArrowLeft"));
  see("compiled keys", press("compiled-chart", "Home"));
  see("flame keys", press("flame", "ArrowDown", "Enter", "ArrowDown"));
  press("flame", "Escape");

  inFlame("onerror", "mousemove");
  see("tip", document.querySelector("body > div .tip").textContent.split("\n")[0]);
  inFlame("onerror", "mousedown", "mouseup", "click");
  see("flame", drawnTexts("flame").map((each) => each.style.text).join(" | "));
  type(byId("time-search"), "reported.inner");
  see("matched", byId("time-matched").textContent);
  byId("time-kind").value = "waiting";
  byId("time-kind").dispatchEvent(new Event("change"));
  see("waiting", firstRow("methods"));
  see("foreign", document.querySelectorAll("img, [src], link").length + performance.getEntriesByType("resource").length);
} catch (error) {
  see("error", error.stack);
}

// The browser's window cannot be made as narrow as a phone, but a frame can.
const phone = element("iframe", { src: "plain.html", width: 390 });
phone.onload = () => {
  const page = phone.contentDocument.documentElement;
  see("overflow", page.scrollWidth - page.clientWidth);
  document.body.replaceChildren("\n" + seen.map((line) => "seen " + line).join("\n") + "\n");
};
document.body.append(phone);
