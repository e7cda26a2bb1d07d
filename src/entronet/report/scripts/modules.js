// The map of the modules, and the one that is chosen.
const MAP = { width: 560, height: 460, filled: 0.42, alike: 0.6, linksEach: 2 };
let chosenModule;

/** Each module with the few whose eigengenes are most like its own. */
function moduleLinks() {
  const rows = data.modules.map((_, at) => standardised(rowOf(data.eigengenes, at)));
  const correlation = (a, b) => rows[a].reduce((sum, value, at) => sum + value * rows[b][at], 0) / rows[a].length;
  return rows.flatMap((_, a) =>
    rows
      .map((_, b) => ({ a, b, likeness: a === b ? 0 : correlation(a, b) }))
      .filter(({ likeness }) => likeness >= MAP.alike)
      .sort((one, other) => other.likeness - one.likeness)
      .slice(0, MAP.linksEach),
  );
}

/** From the places that the data give, pull linked circles together and push all apart until none overlap. */
function layOut(links) {
  const genes = data.modules.reduce((sum, module) => sum + module.genes, 0), area = MAP.filled * MAP.width * MAP.height;
  const [xs, ys] = [0, 1].map((axis) => standardised(data.modules.map(({ place }) => place[axis])));
  const circles = data.modules.map((module, at) => ({
    x: MAP.width * (0.5 + xs[at] / 4.5) + Math.cos(at),
    y: MAP.height * (0.5 + ys[at] / 4.5) + Math.sin(at),
    r: Math.min(Math.max(Math.sqrt((area * module.genes) / genes / Math.PI), 6), Math.sqrt(module.genes) * 12, 120),
  }));
  const move = (one, other, wanted, share) => {
    const dx = other.x - one.x, dy = other.y - one.y, distance = Math.hypot(dx, dy) || 1, step = (share * (distance - wanted)) / distance;
    [one.x, one.y, other.x, other.y] = [one.x + dx * step, one.y + dy * step, other.x - dx * step, other.y - dy * step];
  };
  for (let round = 0; round < 160; round++) {
    if (round < 80) for (const { a, b } of links) move(circles[a], circles[b], circles[a].r + circles[b].r + 14, 0.02);
    circles.forEach((one, at) => {
      for (let before = 0; before < at; before++) {
        const other = circles[before], apart = one.r + other.r + 5;
        if ((other.x - one.x) ** 2 + (other.y - one.y) ** 2 < apart ** 2) move(one, other, apart, 0.5);
      }
      one.x = Math.min(Math.max(one.x, one.r + 4), MAP.width - one.r - 4);
      one.y = Math.min(Math.max(one.y, one.r + 4), MAP.height - one.r - 4);
    });
  }
  return circles;
}

const moduleTitle = ({ module, name }) => `Module ${module}${name && `: ${name}`}`;

function drawMap() {
  const links = moduleLinks(), circles = layOut(links);
  for (const { a, b } of links) add($("#map"), "line", { x1: circles[a].x, y1: circles[a].y, x2: circles[b].x, y2: circles[b].y });
  data.modules.forEach((module, at) => {
    const { x, y, r } = circles[at], [hub] = module.hubs.split(", ");
    const link = add($("#map"), "a", { href: address({ module: module.module }), "data-module": module.module });
    const fill = (contrast ? ["#f3c15f", "#8cc4e8"][module.higherIn] : module.name && "#93d6c0") || "#e3e7ea";
    add(link, "title", {}, `${moduleTitle(module)} (${module.hubs})`);
    add(link, "circle", { cx: x, cy: y, r, fill });
    const size = Math.min(13, (2.7 * r) / hub.length), hasRoom = size >= 7.5 && r > 15;
    add(link, "text", { x, y: y + (hasRoom ? -2 : 3.5), "font-size": Math.min(12, r + 1), "font-weight": "bold" }, module.module);
    if (hasRoom) add(link, "text", { x, y: y + size, "font-size": size }, hub);
  });
}

function drawEigengene(colouring) {
  const levels = rowOf(data.eigengenes, chosenModule.module - 1);
  const jitter = (sample) => 0.5 * ((sample * 0.618) % 1) - 0.25;
  const across = (sample) => (colouring?.codes ? colouring.codes[sample] + jitter(sample) : (colouring?.numbers[sample] ?? sample + 1));
  const points = levels.map((y, sample) => ({ sample, x: across(sample), y }));
  const groups = colouring?.codes && { levels: colouring.levels, limits: [-0.5, colouring.levels.length - 0.5] };
  plot($("#eigengene > div"), points, { title: colouring?.name ?? "Sample", ...groups }, { title: `Eigengene ${chosenModule.module}` }, colouring);
  noteSubset($("#eigengene > div"), points.length);
}

const redrawEigengene = $("#map") && offerColourings($("#eigengene"), byInterest, drawEigengene);

function showModule(number) {
  const panel = $("#module"), module = data.modules[number - 1] ?? data.modules[panel.dataset.first - 1];
  if (module === chosenModule) return;
  chosenModule = module;
  panel.replaceChildren();
  add(panel, "h3", {}, moduleTitle(module));
  const change = contrast && (module.higherIn === null ? " It does not differ between the groups." : ` Higher in ${contrast.levels[module.higherIn]} (q ${rate(module.q)}).`);
  const genes = add(panel, "p", {}, `${counted(module.genes, "gene")}, led by `);
  addGenes(genes, module.hubs.split(", ").filter((gene) => geneNumbers.has(gene)));
  genes.append(`.${change ?? ""}`);
  addTools(genes, `module_${module.module}`, "genes", () => {
    const members = range(data.genes.length).filter((gene) => data.moduleOfGenes[gene] === module.module);
    members.sort((a, b) => Math.abs(data.membership[b]) - Math.abs(data.membership[a]));
    return [["gene", "module", "membership"], ...members.map((gene) => [data.genes[gene], module.module, data.membership[gene]])];
  });
  const sets = module.sets.map(({ set, shared, q }) => `${set} (${counted(shared, "gene")}, q ${rate(q)})`);
  add(panel, "p", { class: "quiet" }, sets.length ? `Gene sets: ${sets.join("; ")}.` : "No gene set is over-represented in it.");
  markChosen($("#map"), "a", (link) => +link.dataset.module === module.module);
  redrawEigengene();
}

if ($("#map")) drawMap();
