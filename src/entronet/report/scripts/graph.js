// A gene with its best neighbours round it. Each is a link to its own address.
const DRAWN = 24, DRAWN_BETWEEN = 40;

/** `rows` are the gene's pairs in the list, the best first. Choosing a line calls `choose` with its row. */
function drawGraph(list, gene, rows, choose) {
  const { source, target, spearman, evidence } = list.columns, svg = $("#graph");
  const spokes = rows.slice(0, DRAWN), near = [...new Set(spokes.map(({ other }) => other))];
  const places = new Map([[gene, { x: 0, y: 0 }]]);
  near.forEach((other, at) => {
    const angle = (2 * Math.PI * at) / near.length, radius = near.length > 14 && at % 2 ? 0.68 : 1;
    places.set(other, { x: 220 * radius * Math.sin(angle), y: -190 * radius * Math.cos(angle) });
  });

  function addEdge(pair, kind) {
    const [from, to] = [places.get(source[pair]), places.get(target[pair])];
    const edge = add(svg, "g", { class: `edge ${kind} ${spearman[pair] < 0 ? "negative" : ""}`, "data-pair": pair });
    for (const name of ["", "reach"]) add(edge, "line", { class: name, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
    if (evidence?.[pair]) {
      const turn = (180 / Math.PI) * Math.atan2(to.y - from.y, to.x - from.x), along = (end) => 0.35 * from[end] + 0.65 * to[end];
      add(edge, "path", { d: "M8 0L-6 6V-6Z", stroke: "none", transform: `translate(${along("x")} ${along("y")}) rotate(${turn})` });
    }
    return edge;
  }

  svg.replaceChildren();
  // A ranking holds weak pairs too, so only those as good as a spoke are drawn between neighbours.
  const end = "score" in list.columns ? (spokes.at(-1)?.pair ?? 0) : source.length;
  for (let pair = 0, drawn = 0; pair < end && drawn < DRAWN_BETWEEN; pair++) {
    if (source[pair] === gene || target[pair] === gene || !places.has(source[pair]) || !places.has(target[pair])) continue;
    addEdge(pair, "between").style.pointerEvents = "none";
    drawn++;
  }
  for (const row of spokes.toReversed()) addEdge(row.pair, "spoke").onclick = () => choose(row);
  for (const [each, { x, y }] of places) {
    const name = data.genes[each], isRegulator = each < data.regulators, size = each === gene ? 13 : 7;
    const link = add(svg, "a", { href: address({ gene: name, list: list.key }), class: `${each === gene ? "centre" : "neighbour"} ${isRegulator ? "regulator" : ""}` });
    add(link, "title", {}, name);
    add(link, "circle", { class: "reach", cx: x, cy: y, r: size + 4 });
    add(link, "path", { class: "mark", d: SHAPES[isRegulator ? 3 : 0], transform: `translate(${x} ${y}) scale(${size})` });
    add(link, "text", { x, y: y > 1 ? y + size + 16 : y - size - 6 }, shortened(name, 12));
  }
}
