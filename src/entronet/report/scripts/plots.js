// Plots with a mark for each sample, which can be coloured by a characteristic and asked for its name.
const PALETTE = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#444444", "#882255", "#999933", "#332288", "#8c510a"];
const UNKNOWN = "#bbbbbb";
const SHAPES = ["M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0", "M-.9-.9H.9V.9H-.9Z", "M0-1.3L1.2 .9H-1.2Z", "M0-1.3L1.3 0 0 1.3-1.3 0Z"];
const RAMP = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const HINT = "Click or tap a sample to name it, or use the arrow keys.";
const contrast = data.colourings.find((colouring) => colouring.isContrast);
const byInterest = contrast ?? data.colourings.find((colouring) => colouring.name !== "Clusters") ?? data.colourings[0];

function extent(values) {
  const known = Array.from(values).filter(Number.isFinite);
  return known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
}

function blend(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1), at = Math.min(Math.floor(place), stops.length - 2);
  return `rgb(${stops[at].map((from, part) => Math.round(from + (stops[at + 1][part] - from) * (place - at)))})`;
}

/** `of` gives a sample's mark, and `legend` some marks with their labels. */
function marks(colouring) {
  const plain = (colour) => ({ colour, shape: SHAPES[0] });
  if (!colouring) return { of: () => plain(PALETTE[1]), legend: [] };
  if (colouring.numbers) {
    const [low, high] = extent(colouring.numbers);
    const at = (number) => plain(Number.isNaN(number) ? UNKNOWN : blend(RAMP, (number - low) / (high - low || 1)));
    const legend = [low, (low + high) / 2, high].map((number) => ({ ...at(number), label: String(+number.toPrecision(4)) }));
    if (colouring.numbers.includes(NaN)) legend.push({ ...at(NaN), label: "unknown" });
    return { of: (sample) => at(colouring.numbers[sample]), legend };
  }
  const legend = colouring.levels.map((level, at) => ({
    colour: !level || (colouring.isContrast && at > 1) ? UNKNOWN : PALETTE[at % PALETTE.length],
    shape: SHAPES[at % SHAPES.length],
    label: level || "unknown",
  }));
  return { of: (sample) => legend[colouring.codes[sample]], legend };
}

function addLegend(parent, legend) {
  for (const { colour, shape, label } of legend) {
    const entry = add(parent, "span");
    add(add(entry, "svg", { viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": true }), "path", { d: shape, fill: colour });
    entry.append(label);
  }
}

/** Fill a figure's selector, and call `draw` now and whenever another colouring is chosen. */
function offerColourings(figure, first, draw) {
  const select = $("select", figure);
  select.append(...data.colourings.map((each, at) => new Option(each.name, at, false, each === first)));
  select.autocomplete = "off";
  select.parentElement.hidden = !data.colourings.length;
  const redraw = () => draw(data.colourings[select.selectedIndex]);
  select.onchange = redraw;
  return redraw;
}

function describe(status, sample, colouring) {
  const value = colouring?.numbers ? cell(colouring.numbers[sample]) : colouring?.levels[colouring.codes[sample]];
  const facts = [data.titles?.[sample], colouring && `${colouring.name}: ${value === "" ? "unknown" : value}`, data.outliers[sample] && "flagged as an outlier"];
  status.replaceChildren();
  add(status, "b", {}, data.samples[sample]);
  status.append(facts.filter(Boolean).map((fact) => ` · ${fact}`).join(""));
}

/** Let the pointer and the arrow keys choose among `length` samples. `nearest` finds the pointer's. */
function offerSamples(element, length, nearest, choose) {
  let chosen = -1;
  element.onclick = (event) => length && choose((chosen = nearest(event)));
  element.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || !length || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose((chosen = (Math.max(chosen, -step) + step + length) % length));
  };
}

function ticks([low, high]) {
  const rough = (high - low || 1) / 5, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough), first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((at) => +((first + at) * step).toPrecision(6));
}

/**
 * A scatter plot of `points`, each with a sample, an x and a y. An axis has a title, and may have
 * limits. The x axis may have `levels`, which stand at 0, 1, 2 and so on.
 */
function plot(parent, points, xAxis, yAxis, colouring) {
  const [left, right, top, bottom] = [52, 374, 6, 228];
  const shown = points.filter(({ x, y }) => Number.isFinite(x + y)).sort((a, b) => a.x - b.x);
  const [xLimits, yLimits] = [xAxis.limits ?? extent(shown.map(({ x }) => x)), yAxis.limits ?? extent(shown.map(({ y }) => y))];
  const scale = ([low, high], from, to) => (value) => from + ((to - from) * (value - low)) / (high - low || 1);
  const across = scale(xLimits, left + 12, right - 12), up = scale(yLimits, bottom - 10, top + 8);
  parent.replaceChildren();
  const svg = add(parent, "svg", { class: "plot", viewBox: "0 0 380 268", tabindex: 0, role: "group", "aria-label": `${yAxis.title} against ${xAxis.title}. ${HINT}` });
  add(svg, "path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` });
  const room = Math.floor(40 / xAxis.levels?.length); // in letters; with less than a few, the legend must do
  const marked = xAxis.levels?.map((level, at) => [at, room > 7 || (level && level.length <= room) ? shortened(level || "unknown", room) : ""]);
  for (const [at, text] of marked ?? ticks(xLimits).map((tick) => [tick, tick])) add(svg, "text", { x: across(at), y: bottom + 15, "text-anchor": "middle" }, text);
  for (const tick of ticks(yLimits)) add(svg, "text", { x: left - 4, y: up(tick) + 4, "text-anchor": "end" }, tick);
  add(svg, "text", { class: "name", x: (left + right) / 2, y: 262, "text-anchor": "middle" }, shortened(xAxis.title, 40));
  add(svg, "text", { class: "name", transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, shortened(yAxis.title, 32));

  const { of, legend } = marks(colouring), size = shown.length > 300 ? 2 : 3.4;
  const ring = (name, { x, y }) => add(svg, "circle", { class: name, cx: across(x), cy: up(y), r: size + 3 });
  for (const { sample, x, y } of shown) {
    add(svg, "path", { class: "dot", d: of(sample).shape, fill: of(sample).colour, transform: `translate(${across(x)} ${up(y)}) scale(${size})` });
  }
  const flagged = shown.filter(({ sample }) => data.outliers[sample]).map((point) => ring("outlier", point));
  const key = add(parent, "p", { class: "legend" }), present = new Set(shown.map(({ sample }) => of(sample)));
  addLegend(key, legend.filter((mark) => colouring.numbers || present.has(mark)));
  if (flagged.length) add(key, "span", {}, "◯ outlier");

  const status = add(parent, "p", { class: "named quiet", role: "status" }, HINT);
  const nearest = (event) => {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distances = shown.map(({ x, y }) => Math.hypot(across(x) - pointer.x, up(y) - pointer.y));
    return distances.indexOf(Math.min(...distances));
  };
  offerSamples(svg, shown.length, nearest, (at) => {
    $(".cursor", svg)?.remove();
    ring("cursor", shown[at]);
    describe(status, shown[at].sample, colouring);
  });
}

/** Two genes' prepared expression, in the samples for which `isShown` holds. The axes span all. */
function plotGenes(parent, genes, colouring, isShown = () => true) {
  const [xs, ys] = genes.map((gene) => rowOf(data.expression, gene));
  const points = Array.from(data.measured, (sample, at) => ({ sample, x: xs[at], y: ys[at] })).filter(({ sample }, at) => isShown(sample, at));
  plot(parent, points, { title: data.genes[genes[0]], limits: extent(xs) }, { title: data.genes[genes[1]], limits: extent(ys) }, colouring);
  noteSubset(parent, data.measured.length);
}

function noteSubset(parent, held) {
  if (held < data.allSamples) add(parent, "p", { class: "legend quiet" }, `Drawn from ${count(held)} of the ${count(data.allSamples)} samples.`);
}
