const allPauses = [...data.heap.young, ...data.heap.marking, ...data.heap.full];
const peakHeap = largest(data.heap.levels, ([, old, survivors, eden]) => old + survivors + eden);
const loaders = data.loaders.map((loader) => ({
  ...loader, name: text(loader.name), type: text(loader.type), entries: loader.entries.map(text), children: [],
}));

function showSummary() {
  document.title = text(data.run.program) + " · Belljar report";
  byId("program").textContent = text(data.run.program);
  byId("outcome").textContent = text(data.run.outcome);
  byId("outcome").classList.toggle("good", data.run.succeeded);
  byId("options").textContent = text(data.run.options);
  byId("when").textContent = new Date(data.run.startedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  byId("version").textContent = data.run.version;
  const paused = sum(allPauses, (each) => each.total);
  const figures = [
    [time(data.run.duration), "wall time"],
    [bytes(peakHeap), "peak of " + bytes(data.heap.max)],
    [bytes(data.heap.allocated), "allocated"],
    [percent(paused, data.run.duration), "in " + counted(sum(allPauses, (each) => each.number), "pause")],
    [time(largest(allPauses, (each) => each.longest)), "longest pause"],
    [count(data.loads.count), `classes, ${count(sum(loaders, (each) => each.unloaded))} unloaded`],
    [count(data.compiled.count), "compilations"],
  ];
  byId("figures").append(
    ...figures.map(([value, label]) => element("div", {}, element("b", {}, value), element("small", {}, label))),
  );
}

function explanation({ summary, facts }, occasion = "") {
  const title = occasion + text(summary);
  const groups = [];
  for (const [name, value] of facts) {
    if (groups.at(-1)?.name !== name) groups.push({ name, lines: [] });
    groups.at(-1).lines.push(text(value));
  }
  const rows = groups.flatMap(({ name, lines }) => [element("dt", {}, text(name)), element("dd", {}, lines.join("\n"))]);
  return element("div", {}, element("h3", {}, title[0].toUpperCase() + title.slice(1)), element("dl", {}, ...rows));
}

function showFailure() {
  byId("failure").hidden = data.troubles.length + data.explanations.length === 0;
  for (const { title, details } of data.troubles) {
    const lines = element("pre", { hidden: !text(details), tabIndex: 0 }, text(details));
    byId("causes").append(element("div", {}, element("h3", {}, text(title)), lines));
  }
  byId("causes").append(...data.explanations.map((each) => explanation(each)));
}

function showHeap() {
  const unit = 1024 ** Math.floor(Math.log2(Math.max(1, peakHeap / 4)) / 10);
  // On an axis of numbers ECharts would stack the times, so each area includes those that it lies behind.
  const generation = (name, column) => ({
    name,
    type: "line",
    z: 5 - column,
    zlevel: 0,
    symbol: "none",
    color: color(name.toLowerCase()),
    lineStyle: { width: 0 },
    areaStyle: { opacity: 1 },
    data: data.heap.levels.map((row) => [row[0], sum(row.slice(1, column + 1), Number) / unit, row[column]]),
    encode: { x: 0, y: 1 },
  });
  const collections = (name, tone, pauses) => ({
    name,
    type: "scatter",
    xAxisIndex: 1,
    yAxisIndex: 1,
    symbolSize: 6,
    color: color(tone),
    data: pauses.map((each) => [each.at, each.longest, each.number]),
  });
  const describe = ({ seriesName, seriesType, value }) =>
    seriesType === "line"
      ? `${seriesName}: ${bytes(value[2])}`
      : `${seriesName}: ${time(value[1])}` + (value[2] > 1 ? `, the longest of ${count(value[2])}` : "");
  const shading = {
    silent: true,
    itemStyle: { color: color("marking"), opacity: 0.18 },
    data: data.heap.phases.map(({ at, length }) => [{ xAxis: at }, { xAxis: at + length }]),
  };
  const cyclePauses = { ...collections("Cycle", "marking", data.heap.marking), markArea: shading };
  byId("heap-note").textContent = `bytes in use by generation, and the pauses of the ${data.heap.collector} collector`;
  const top = isNarrow ? 52 : 26;
  const heap = chart("heap-chart");
  heap.setOption({
    legend: { selectedMode: false, top: 0, right: 8, icon: "roundRect", itemWidth: 12, itemHeight: 12, textStyle: { color: color("faint") } },
    grid: [{ left: 70, right: 16, top, height: 196 - top }, { left: 70, right: 16, top: 218, height: 56 }],
    xAxis: [timeAxis({ axisLabel: { show: false } }), timeAxis({ gridIndex: 1 })],
    yAxis: [valueAxis((value) => bytes(value * unit)), valueAxis(time, { gridIndex: 1, splitNumber: 2 })],
    dataZoom: [{ xAxisIndex: [0, 1], filterMode: "none", height: 16, bottom: 10, showDataShadow: false, labelFormatter: time }],
    tooltip: tooltip("axis", (points) => ["At " + moment(points[0].value[0]), ...points.map(describe)]),
    series: [
      generation("Old", 1),
      generation("Survivors", 2),
      generation("Eden", 3),
      collections("Young pause", "young", data.heap.young),
      collections("Full pause", "full", data.heap.full),
      ...(data.heap.cycles > 0 ? [cyclePauses] : []),
    ],
  });
  stepByKeys("heap-chart", () => data.heap.levels.length, (index) => {
    heap.dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: index });
    const [at, old, survivors, eden] = data.heap.levels[index];
    return `At ${moment(at)}: old ${bytes(old)}, survivors ${bytes(survivors)}, eden ${bytes(eden)}`;
  });
  const ranOut = data.explanations.some(({ kind, summary }) => kind === "out-of-memory" && text(summary).includes("heap"));
  for (const each of data.heap.atEnd)
    if (each.kind === "loaders") byId("loaders").append(explanation(each, "At the end, "));
    else if (!ranOut) byId("last-heap").append(explanation(each, "At the end, "));
  if (data.heap.atEnd.length === 0)
    byId("last-heap").append(element("p", { className: "note" }, "The heap was not examined at the end. For what stayed in it, see Kept under Allocation."));
}

function showPauses() {
  const all = sum(allPauses, (each) => each.number);
  byId("pauses").hidden = all === 0;
  byId("pauses-note").textContent = data.heap.longest.length < all ? `the longest of ${count(all)}` : "";
  table(byId("pause-table"), {
    rows: data.heap.longest.map(([at, length, kind, cause, before, after]) => ({ at, length, kind, cause, before, after })),
    noun: "pauses",
    descending: true,
    page: 5,
    columns: [
      { title: "Pause", value: (pause) => pause.length, number: true, bar: true, show: time },
      { title: "Time", value: (pause) => pause.at, number: true, show: moment },
      { title: "Before", value: (pause) => pause.before, number: true, show: bytes },
      { title: "After", value: (pause) => pause.after, number: true, show: bytes },
      { title: "Kind", value: (pause) => text(pause.kind) },
      { title: "Cause", value: (pause) => text(pause.cause) },
    ],
  });
}

function showPhases() {
  const { cycles, phases } = data.heap;
  const listed = new Set(phases.map((phase) => phase.cycle)).size;
  byId("phases").hidden = phases.length === 0;
  byId("phases-note").textContent = `of ${listed < cycles ? count(listed) + " of " : ""}${counted(cycles, "cycle")}, shaded behind the pauses above`;
  table(byId("phase-table"), {
    rows: phases,
    noun: "phases",
    descending: true,
    page: 5,
    columns: [
      { title: "Length", value: (phase) => phase.length, number: true, bar: true, show: time },
      { title: "Time", value: (phase) => phase.at, number: true, show: moment },
      { title: "Cycle", value: (phase) => phase.cycle, number: true, show: (number) => `GC(${number})` },
      { title: "Phase", value: (phase) => text(phase.name) + (phase.aborted ? ", cut short by a full collection" : "") },
    ],
  });
}

function showRegions() {
  const maps = data.heap.regions;
  byId("regions").hidden = maps.length === 0;
  if (maps.length === 0) return;
  const kinds = { E: "eden", S: "survivor", O: "old", C: "old, to be emptied", H: "humongous", F: "free" };
  const cell = (kind) => element("i", { className: "region-" + kind });
  const slider = byId("regions-time");
  slider.oninput = () => {
    const { at, cells } = maps[slider.value];
    const key = Object.entries(kinds).map(([kind, name]) => element("span", {}, cell(kind), `${count(cells.split(kind).length - 1)} ${name}`));
    byId("regions-key").replaceChildren(`At ${moment(at)}: `, ...key);
    byId("region-map").replaceChildren(...Array.from(cells, cell));
  };
  byId("regions-note").textContent = `by address, ${bytes(data.heap.bytesPerCell)} to a square, without those that stayed free`;
  byId("region-map").style.setProperty("--cell", (maps[0].cells.length > 1000 ? 7 : 14) + "px");
  slider.max = slider.value = maps.length - 1;
  slider.oninput();
}

function showAllocation() {
  const size = { number: true, bar: true, show: (value) => (value ? bytes(value) : "") };
  table(byId("sites"), {
    rows: data.sites,
    noun: "sites",
    descending: true,
    page: 10,
    columns: [
      { title: "Allocated", value: (site) => site.allocated, ...size },
      { title: "Kept", value: (site) => site.kept, ...size },
      { title: "Class", value: (site) => text(site.type), show: shortName },
      { title: "At", value: (site) => text(site.place), show: shortName },
      { title: "On behalf of", value: (site) => text(site.caller), show: shortName },
    ],
  });
}

function showLoads() {
  const left = data.loads.count - data.loads.rows.length;
  byId("loads-note").textContent =
    "in the order of loading, without those that the boot snapshot had" + (left ? `, nor ${count(left)} in the middle` : "");
  return table(byId("load-table"), {
    rows: data.loads.rows.map(([at, name, loader, source, reason, place]) => ({ at, name, loader, source, reason, place })),
    noun: "classes, reasons and loaders",
    onFilter: histogram("loads-chart", "class", "classes"),
    columns: [
      { title: "Time", value: (load) => load.at, number: true, show: moment },
      { title: "Class", value: (load) => text(load.name), show: codeName },
      { title: "Reason", value: (load) => text(load.reason) },
      { title: "At", value: (load) => text(load.place), show: shortName },
      { title: "Loader", value: (load) => loaders[load.loader].name },
      { title: "From", value: (load) => text(load.source), show: shortSource },
    ],
  });
}

const shortSource = (source) => element("span", { title: source }, /^file:.*\/(.+)/.exec(source)?.[1] ?? source);

function showLoaders(searchLoads) {
  const classes = (group) => counted(sum(group, (each) => each.loaded), "class", "classes");

  function item(loader) {
    const onclick = () => {
      searchLoads(loader.name);
      byId("loads").scrollIntoView();
    };
    const fate = loader.unloadedAt < 0 ? "" : "unloaded at " + moment(loader.unloadedAt);
    return element("li", {},
      element("button", { onclick }, loader.name),
      element("small", {}, [classes([loader]), loader.type, fate].filter(Boolean).join(" · ")),
      element("pre", {}, loader.entries.join("  ")),
      list(loader.children));
  }

  // A leak makes many loaders of one kind, which get one line that says how many are left.
  function fold(group) {
    const alive = group.filter((each) => each.unloadedAt < 0).length;
    const summary = element("summary", {}, `${count(group.length)} × ${group[0].type}`,
      element("small", {}, `${classes(group)} · ${count(alive)} not unloaded`));
    return element("li", {}, element("details", {}, summary, element("ul", {}, ...group.map(item))));
  }

  function list(siblings) {
    const kinds = new Map(siblings.map((each) => [each.type, []]));
    for (const each of siblings) kinds.get(each.type).push(each);
    return element("ul", {}, ...[...kinds.values()].flatMap((group) => (group.length > 3 ? fold(group) : group.map(item))));
  }

  for (const loader of loaders) loaders[loader.parent]?.children.push(loader);
  byId("loader-tree").append(list(loaders.filter((loader) => loader.parent < 0)));
}

function showCompiled() {
  const left = data.compiled.count - data.compiled.rows.length;
  byId("compiled-note").textContent =
    "to host bytecode. A later version replaces one whose guesses failed" + (left ? `. The last ${count(left)} are left out` : "");
  const entry = (line) => (line < 0 ? "method" : line === 0 ? "loop" : "loop at line " + line);
  table(byId("compiled-table"), {
    rows: data.compiled.rows.map(([at, method, line, version, size]) => ({ at, method, line, version, size })),
    noun: "compiled methods",
    onFilter: histogram("compiled-chart", "compilation"),
    columns: [
      { title: "Time", value: (each) => each.at, number: true, show: moment },
      { title: "Method", value: (each) => text(each.method), show: codeName },
      { title: "Entry", value: (each) => entry(each.line) },
      { title: "Version", value: (each) => each.version, number: true },
      { title: "Size", value: (each) => each.size, number: true, bar: true, show: (size) => (size ? bytes(size) : "too large") },
    ],
  });
}

showSummary();
showFailure();
showHeap();
showPauses();
showPhases();
showRegions();
showTime();
showAllocation();
showLoaders(showLoads());
showCompiled();
