/** Reads the flat form: for each node, depth first, its name, its time and how many callees follow. */
function readTree(cells) {
  let next = 0;
  function read(caller) {
    const node = { name: text(cells[next++]), time: cells[next++], caller, depth: caller ? caller.depth + 1 : 0 };
    node.callees = Array.from({ length: cells[next++] }, () => read(node)).sort((a, b) => b.time - a.time);
    node.own = Math.max(0, node.time - sum(node.callees, (callee) => callee.time));
    return node;
  }
  return read(null);
}

/** Each method's own and total time. A recursion counts once. */
function methodsOf(root) {
  const methods = new Map();
  function visit(node) {
    if (!methods.has(node.name)) methods.set(node.name, { name: node.name, own: 0, total: 0, active: 0 });
    const method = methods.get(node.name);
    method.own += node.own;
    if (method.active++ === 0) method.total += node.time;
    node.callees.forEach(visit);
    method.active--;
  }
  for (const thread of root.callees) thread.callees.forEach(visit);
  return [...methods.values()];
}

function showTime() {
  const ROW = 19;
  const NARROWEST = 1 / 1200;
  const flame = chart("flame");
  let root;
  let focus;
  let cursor;
  let boxes = [];
  let isMatch = () => false;

  function fill({ name, depth }) {
    if (depth > 0 && isMatch(name)) return color("match");
    if (depth < 2 || name.startsWith("(")) return color("vm");
    // Each class has its own shade, so that neighbours stand apart.
    const shade = sum([...name.slice(0, name.lastIndexOf("."))], (letter) => letter.codePointAt(0)) % 12;
    return /^(javax?|jdk|sun)\./.test(name) ? `hsl(${200 + 2 * shade}, 70%, ${76 + shade}%)` : `hsl(${22 + 2 * shade}, 90%, 70%)`;
  }

  function place(node, start) {
    const width = node.time / focus.time;
    if (!(width >= NARROWEST)) return;
    boxes.push({ node, start, width });
    for (const callee of node.callees) {
      place(callee, start);
      start += callee.time / focus.time;
    }
  }

  function renderItem({ dataIndex }, api) {
    const { node, start, width } = boxes[dataIndex];
    const shape = { x: start * api.getWidth(), y: node.depth * ROW, height: ROW - 1, r: 2 };
    shape.width = Math.max(0.6, width * api.getWidth() - 1);
    const label = shape.width < 28 ? "" : splitPackage(node.name)[1];
    return {
      type: "rect",
      shape,
      style: { fill: fill(node), stroke: color("ink"), lineWidth: node === cursor ? 2 : 0 },
      textConfig: { position: "insideLeft", distance: 4 },
      textContent: { style: { text: label, fill: "#1c2430", fontSize: 11, width: shape.width - 6, overflow: "truncate" } },
    };
  }

  const describe = (node) => [node.name, `${time(node.time)}, ${percent(node.time, root.time)} of all; ${time(node.own)} its own`];

  function draw() {
    boxes = [];
    for (let node = focus.caller; node; node = node.caller) boxes.push({ node, start: 0, width: 1 });
    place(focus, 0);
    byId("flame").style.height = (largest(boxes, (box) => box.node.depth) + 1) * ROW + "px";
    flame.clear();
    flame.resize();
    flame.setOption({
      animation: false,
      tooltip: {
        ...tooltip("item", ({ dataIndex }) => describe(boxes[dataIndex].node)),
        confine: isNarrow,
        appendToBody: true,
      },
      series: [{ type: "custom", coordinateSystem: "none", progressive: 0, renderItem, data: boxes.map((box) => box.width) }],
    });
  }

  function highlight() {
    const query = byId("time-search").value.trim();
    isMatch = query ? matcher(query) : () => false;
    const matched = (node) => (isMatch(node.name) ? node.time : sum(node.callees, matched));
    byId("time-matched").textContent = query && percent(sum(root.callees, matched), root.time) + " of the time";
    draw();
  }

  function choose() {
    cursor = undefined;
    root = focus = readTree(data.time[byId("time-kind").value]);
    const share = { number: true, bar: true, show: (micros) => `${time(micros)} · ${percent(micros, root.time)}` };
    table(byId("methods"), {
      rows: methodsOf(root),
      noun: "methods",
      descending: true,
      page: 8,
      columns: [
        { title: "Own time", value: (method) => method.own, ...share },
        { title: "With callees", value: (method) => method.total, ...share },
        { title: "Method", value: (method) => method.name, show: codeName },
      ],
    });
    highlight();
  }

  /** The zoom follows the cursor if that leaves what is drawn. */
  const move = (to, zooms) => () => {
    cursor = to(cursor ?? focus) ?? cursor ?? focus;
    if (zooms || !boxes.some((box) => box.node === cursor)) focus = cursor;
    draw();
    const frame = byId("flame-window");
    frame.scrollTop = cursor.depth * ROW - frame.clientHeight / 2;
    return describe(cursor).join(": ");
  };
  const beside = (step) => (node) => node.caller?.callees[node.caller.callees.indexOf(node) + step];
  workByKeys("flame", "The arrows move between frames, Enter zooms in and Escape out.", {
    ArrowUp: move((node) => node.caller),
    ArrowDown: move((node) => node.callees[0]),
    ArrowLeft: move(beside(-1)),
    ArrowRight: move(beside(1)),
    Enter: move((node) => node, true),
    Escape: move(() => root, true),
  });
  flame.on("click", ({ dataIndex }) => {
    cursor = undefined;
    focus = boxes[dataIndex].node;
    draw();
  });
  byId("time-note").textContent = counted(data.time.samples, "sampled stack") + ", callers above callees. Click a frame to zoom";
  byId("time-search").oninput = highlight;
  byId("time-kind").onchange = choose;
  choose();
}
