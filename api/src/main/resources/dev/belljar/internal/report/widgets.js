// The guest chose the names in the data. They enter the page only as text nodes and on canvases.
const data = JSON.parse(document.getElementById("data").textContent);
const text = (index) => data.texts[index];
const byId = (id) => document.getElementById(id);
const palette = getComputedStyle(document.documentElement);
const color = (name) => palette.getPropertyValue("--" + name).trim();
const isNarrow = matchMedia("(max-width: 700px)").matches;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const count = (number) => number.toLocaleString("en");
const counted = (number, one, many = one + "s") => `${count(number)} ${number === 1 ? one : many}`;
const rounded = (number) => count(Number(number.toPrecision(3)));
const percent = (part, whole) => (whole ? (100 * part) / whole : 0).toFixed(1) + "%";
const time = (micros) => (micros < 1e6 ? rounded(micros / 1e3) + " ms" : rounded(micros / 1e6) + " s");
const moment = (micros) => (micros / 1e6).toFixed(3) + " s";

function bytes(number) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, number)) / 10));
  return rounded(number / 1024 ** power) + " " + units[power];
}

/** Splits a class, method or frame into its package and the rest. */
function splitPackage(name) {
  const prefix = /^([a-z_][a-z0-9_]*\.)*(?=[^.(]*[A-Z])/.exec(name)?.[0] ?? "";
  return [prefix, name.slice(prefix.length)];
}

function codeName(name) {
  const [prefix, rest] = splitPackage(name);
  return element("span", {}, element("span", { className: "package" }, prefix), rest);
}

/** For narrow columns. The whole name shows on hovering. */
const shortName = (name) => element("span", { title: name }, splitPackage(name)[1]);

/** A test for text that has every word of a query, in any case. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (candidate) => {
    const lower = candidate.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

/**
 * A table that can be searched and sorted. A column has a title and a value for each row, and may
 * say how to show that, that it is a number, or that it gets a bar. Returns a function that searches.
 */
function table(container, { rows, columns, noun, sortBy = 0, descending = false, page = 12, onFilter }) {
  const search = element("input", { type: "search", placeholder: "Search " + noun, ariaLabel: "Search " + noun });
  const found = element("span", { className: "found" });
  const body = element("tbody");
  const more = element("button", { className: "more" }, "Show more");
  const tops = columns.map((column) => column.bar && largest(rows, column.value));
  const words = columns.filter((column) => !column.number);
  let matching = rows;
  let limit = page;

  const headings = columns.map((column, index) => {
    const onclick = () => {
      descending = index === sortBy ? !descending : Boolean(column.number);
      sortBy = index;
      draw();
    };
    return element("th", { className: column.number ? "number" : "" }, element("button", { onclick }, column.title));
  });

  function cell(row, column, index) {
    const value = column.value(row);
    const made = element("td", { className: column.number ? "number" : "" }, (column.show ?? String)(value, row));
    made.dataset.title = column.title;
    if (column.bar) {
      made.classList.add("bar");
      made.style.setProperty("--share", percent(value, tops[index]));
    }
    return made;
  }

  function draw() {
    const { value } = columns[sortBy];
    const sign = descending ? -1 : 1;
    const sorted = [...matching].sort((a, b) => (value(a) < value(b) ? -sign : value(a) > value(b) ? sign : 0));
    headings.forEach((heading, index) => {
      heading.ariaSort = index !== sortBy ? null : descending ? "descending" : "ascending";
    });
    body.replaceChildren(
      ...sorted.slice(0, limit).map((row) => element("tr", {}, ...columns.map((each, i) => cell(row, each, i)))),
    );
    found.textContent = (matching.length < rows.length ? count(matching.length) + " of " : "") + count(rows.length);
    more.hidden = limit >= matching.length;
  }

  function filter(query) {
    const matches = matcher(query);
    matching = rows.filter((row) => matches(words.map((column) => column.value(row)).join(" ")));
    limit = page;
    draw();
    onFilter?.(matching);
  }

  search.oninput = () => filter(search.value);
  more.onclick = () => {
    limit += 100;
    draw();
  };
  container.replaceChildren(
    element("div", { className: "tools" }, search, found),
    element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body),
    more,
  );
  filter("");
  return (query) => filter((search.value = query));
}

function chart(id) {
  const made = echarts.init(byId(id));
  new ResizeObserver(() => made.resize()).observe(byId(id));
  made.setOption({ animation: false, textStyle: { color: color("faint"), fontFamily: "system-ui, sans-serif" } });
  return made;
}

/**
 * Lets a chart take the focus and be worked by keys. Each action returns the words for where it has
 * moved, which are shown below the chart and read out by screen readers.
 */
function workByKeys(id, help, actions) {
  const readout = element("div", { className: "readout", id: id + "-readout", ariaLive: "polite" });
  (byId(id).closest("#flame-window") ?? byId(id)).after(readout);
  Object.assign(byId(id), { tabIndex: 0, role: "application", ariaLabel: byId(id).ariaLabel + ". " + help });
  byId(id).addEventListener("focus", () => (readout.textContent = help));
  byId(id).addEventListener("blur", () => echarts.getInstanceByDom(byId(id)).dispatchAction({ type: "hideTip" }));
  byId(id).addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    readout.textContent = actions[event.key]();
  });
}

/** For a chart of points in a row. */
function stepByKeys(id, length, visit) {
  let index = -1;
  const move = (to) => () => (length() === 0 ? "There is nothing to show" : visit((index = Math.max(0, Math.min(length() - 1, to())))));
  const tenth = () => Math.ceil(length() / 10);
  workByKeys(id, "Left and Right move a step, Page Up and Page Down a tenth, Home and End to the ends.", {
    ArrowLeft: move(() => index - 1),
    ArrowRight: move(() => index + 1),
    PageUp: move(() => index - tenth()),
    PageDown: move(() => index + tenth()),
    Home: move(() => 0),
    End: move(length),
  });
}

/** ECharts would take a string for HTML, so it gets an element. */
const tooltip = (trigger, lines) => ({
  trigger,
  confine: true,
  formatter: (point) => element("div", { className: "tip" }, lines(point).join("\n")),
});

const timeAxis = (more) => ({
  type: "value",
  min: 0,
  max: data.run.duration,
  splitNumber: isNarrow ? 3 : 5,
  splitLine: { show: false },
  axisLabel: { formatter: time, showMaxLabel: false, hideOverlap: true },
  ...more,
});

const valueAxis = (formatter, more) => ({
  type: "value",
  splitLine: { lineStyle: { color: color("line") } },
  axisLine: { show: false },
  axisTick: { show: false },
  axisLabel: { formatter },
  ...more,
});

/** Returns a function that shows how many of some events fall into each stretch of the run. */
function histogram(id, one, many) {
  const BINS = isNarrow ? 50 : 160;
  const width = Math.max(1, data.run.duration / BINS);
  const describe = ([at, number]) => `${counted(number, one, many)} around ${moment(at)}`;
  let filled = [];
  const made = chart(id);
  stepByKeys(id, () => filled.length, (index) => {
    made.dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: index });
    return describe(filled[index]);
  });
  made.setOption({
    grid: { left: 70, right: 16, top: 10, bottom: 28 },
    xAxis: timeAxis(),
    yAxis: valueAxis(count, { minInterval: 1, splitNumber: 2 }),
    tooltip: tooltip("axis", ([{ value }]) => [describe(value)]),
  });
  return (events) => {
    const bins = Array.from({ length: BINS }, (_, index) => [(index + 0.5) * width, 0]);
    for (const { at } of events) bins[Math.min(BINS - 1, Math.floor(at / width))][1]++;
    filled = bins.filter(([, number]) => number > 0);
    made.setOption({ series: [{ type: "bar", data: filled, color: color("old"), barWidth: isNarrow ? 4 : 6 }] });
  };
}
