// Names from the data are only ever set as text, never as markup.
(() => {
  const DRAWN = 24, ROWS = 500, MISSING = 255;
  const TITLES = { gene: "Gene", mi: "MI", q: "q", score: "Score", spearman: "Spearman", support: "Support" };
  const $ = (id) => document.getElementById(id);
  const data = JSON.parse($("explorer-data").textContent);
  const bytes = (text) => {
    const raw = atob(text), result = new Uint8Array(raw.length);
    for (let at = 0; at < raw.length; at++) result[at] = raw.charCodeAt(at);
    return result;
  };
  const floats = (text) => new Float32Array(bytes(text).buffer);
  const levels = bytes(data.levels), ranges = floats(data.ranges);
  const lists = data.lists.map((list) => ({
    ...list,
    degree: floats(list.degree),
    columns: Object.fromEntries(Object.entries(list.columns).map(([name, text]) => [name, floats(text)])),
  }));
  const count = (number) => number.toLocaleString("en");
  const shown = (name, value) =>
    name !== "q" ? value.toFixed(name === "mi" ? 3 : 2) : value < 1e-6 ? "< 1e-6" : value.toExponential(0);

  function add(parent, tag, text = "", attributes = {}) {
    const child = document.createElementNS(parent.namespaceURI, tag);
    child.textContent = text;
    for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
    return parent.appendChild(child);
  }

  let list = lists[0], gene, rows = [];
  const graph = cytoscape({
    container: $("graph"),
    userZoomingEnabled: false,
    style: [
      { selector: "node", style: { label: "data(name)", "font-size": 13, width: 14, height: 14, "background-color": "#8b98a3", "text-outline-color": "#fff", "text-outline-width": 2, "text-max-width": 110, "text-wrap": "ellipsis" } },
      { selector: "node[?regulator]", style: { shape: "diamond", width: 20, height: 20, "background-color": "#1c2329" } },
      { selector: "node[?centre]", style: { width: 28, height: 28, "font-weight": "bold", "font-size": 16 } },
      { selector: "edge", style: { width: 2, "line-color": "#0072b2", opacity: 0.75 } },
      { selector: "edge[sign < 0]", style: { "line-color": "#d55e00", "line-style": "dashed" } },
      { selector: "edge[!central]", style: { width: 1, opacity: 0.25 } },
      { selector: "edge:selected", style: { width: 5, opacity: 1 } },
    ],
  });

  function showGene(number) {
    gene = number;
    const { source, target, ...values } = list.columns;
    rows = [];
    source.forEach((from, pair) => {
      if (from === gene || target[pair] === gene) rows.push({ pair, other: from + target[pair] - gene });
    });
    $("search").value = data.genes[gene];
    const all = list.degree[gene], noun = "score" in values ? "ranked pair" : "edge";
    $("found").textContent =
      `${data.genes[gene]} has ${count(all)} ${noun}${all === 1 ? "" : "s"} in ${list.file}.` +
      (Math.min(rows.length, ROWS) < all ? ` The table has ${count(Math.min(rows.length, ROWS))} of them.` : "") +
      (rows.length > DRAWN ? ` The drawing has the best ${DRAWN}.` : "");
    rows = rows.slice(0, ROWS);
    drawGraph();
    fillTable(Object.keys(TITLES).filter((name) => name === "gene" || name in values));
    $("scatter").replaceChildren();
    $("pair").textContent = "";
    if (rows.length) showPair(rows[0].pair);
  }

  function drawGraph() {
    const { source, target, spearman } = list.columns;
    const near = new Set([gene, ...rows.slice(0, DRAWN).map((row) => row.other)]);
    const elements = [...near].map((each, at) => {
      const angle = (2 * Math.PI * at) / (near.size - 1 || 1), radius = at && (near.size > 16 && at % 2 ? 145 : 200);
      return {
        data: { id: `g${each}`, gene: each, name: data.genes[each], centre: !at, regulator: each < data.regulators },
        position: { x: 1.15 * radius * Math.cos(angle), y: 0.85 * radius * Math.sin(angle) },
      };
    });
    source.forEach((from, pair) => {
      if (near.has(from) && near.has(target[pair])) {
        const central = from === gene || target[pair] === gene;
        elements.push({ data: { id: `p${pair}`, pair, source: `g${from}`, target: `g${target[pair]}`, sign: spearman[pair], central } });
      }
    });
    graph.elements().remove();
    graph.add(elements);
    fit();
  }

  function fit() {
    graph.fit(undefined, 12).zoom(Math.min(graph.zoom(), 1)).center();
  }

  function fillTable(names, by, direction = 1) {
    const cell = (row, name) => (name === "gene" ? data.genes[row.other] : list.columns[name][row.pair]);
    if (by) rows.sort((a, b) => direction * (by === "gene" ? cell(a, by).localeCompare(cell(b, by), "en", { numeric: true }) : cell(a, by) - cell(b, by)));
    $("edges").replaceChildren();
    const head = add(add($("edges"), "thead"), "tr"), body = add($("edges"), "tbody");
    for (const name of names) {
      const order = name !== by ? "none" : direction > 0 ? "ascending" : "descending";
      const title = add(head, "th", "", { class: name === "gene" ? "" : "n", "aria-sort": order });
      add(title, "button", TITLES[name]).onclick = () => fillTable(names, name, name === by ? -direction : 1);
    }
    for (const row of rows) {
      const line = add(body, "tr", "", { "data-pair": row.pair, tabindex: 0 });
      add(line, "td", cell(row, "gene"));
      for (const name of names.slice(1)) add(line, "td", shown(name, cell(row, name)), { class: "n" });
      line.onclick = line.onfocus = () => showPair(row.pair);
      line.ondblclick = () => showGene(row.other);
    }
  }

  function showPair(pair) {
    const ends = [list.columns.source[pair], list.columns.target[pair]], samples = data.samples.length;
    const [xs, ys] = ends.map((end) => levels.subarray(end * samples, (end + 1) * samples));
    const plot = $("scatter"), middle = { "text-anchor": "middle" }, right = { "text-anchor": "end" };
    plot.replaceChildren();
    add(plot, "path", "", { d: "M50 5V232H375", fill: "none", stroke: "#55616b" });
    data.samples.forEach((name, at) => {
      if (xs[at] === MISSING || ys[at] === MISSING) return;
      add(add(plot, "circle", "", { cx: 58 + xs[at] * 1.22, cy: 224 - ys[at] * 0.84, r: samples > 300 ? 2 : 3 }), "title", name);
    });
    const limit = (end, side) => +ranges[2 * ends[end] + side].toPrecision(3);
    add(plot, "text", limit(0, 0), { x: 58, y: 247, ...middle });
    add(plot, "text", limit(0, 1), { x: 378, y: 247, ...right });
    add(plot, "text", limit(1, 0), { x: 45, y: 228, ...right });
    add(plot, "text", limit(1, 1), { x: 45, y: 15, ...right });
    add(plot, "text", data.genes[ends[0]], { x: 213, y: 256, class: "name", ...middle });
    add(plot, "text", data.genes[ends[1]], { transform: "translate(30 118) rotate(-90)", class: "name", ...middle });
    $("pair").textContent =
      `${data.genes[ends[0]]} and ${data.genes[ends[1]]}: prepared expression, a dot for each ` +
      (samples < data.allSamples ? `of ${count(samples)} samples drawn from the ${count(data.allSamples)}.` : "sample.");
    for (const line of $("edges").querySelectorAll("tbody tr")) line.classList.toggle("chosen", +line.dataset.pair === pair);
    graph.elements().unselect();
    graph.getElementById(`p${pair}`).select();
  }

  const folded = data.genes.map((name) => name.toLowerCase());
  function search(event) {
    const typed = $("search").value.trim(), wanted = typed.toLowerCase();
    const near = data.genes.filter((_, at) => folded[at].includes(wanted)).slice(0, 20);
    $("suggestions").replaceChildren(...near.map((name) => new Option(name, name)));
    const match = data.genes.includes(typed) ? data.genes.indexOf(typed) : folded.indexOf(wanted);
    const isFinal = event.type === "submit" || event.inputType !== "insertText" && !event.inputType?.startsWith("delete");
    if (!isFinal || !typed) return;
    if (match >= 0) showGene(match);
    else if (near.length === 1) showGene(data.genes.indexOf(near[0]));
    else $("found").textContent = near.length ? `Several genes have “${typed}” in their name.` : `No gene that was analysed is called “${typed}”.`;
  }

  $("search").oninput = search;
  $("finder").onsubmit = (event) => { event.preventDefault(); search(event); };
  $("list").append(...lists.map((each, at) => new Option(each.name, at)));
  $("list").onchange = () => { list = lists[$("list").value]; showGene(gene); };
  graph.on("tap", "node", (event) => showGene(event.target.data("gene")));
  graph.on("tap", "edge", (event) => showPair(event.target.data("pair")));
  graph.on("resize", fit);
  for (const link of document.querySelectorAll("[data-gene]")) link.onclick = () => showGene(+link.dataset.gene);
  showGene(list.degree.reduce((best, degree, at) => (degree > list.degree[best] ? at : best), 0));
})();
