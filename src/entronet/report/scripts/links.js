// A link that differs between groups or with a modulator: a scatter plot for each side.
const groupSides = () => [0, 1].map((code) => ({ title: contrast.levels[code], has: (sample) => contrast.codes[sample] === code }));

/** The thirds of the samples with least and most of a gene. None if the page lacks that gene. */
function modulatorSides(name) {
  if (!geneNumbers.has(name)) return [];
  const levels = rowOf(data.expression, geneNumbers.get(name));
  const order = range(levels.length).filter((at) => !Number.isNaN(levels[at])).sort((a, b) => levels[a] - levels[b]);
  const third = Math.floor(order.length / 3), least = new Set(order.slice(0, third)), most = new Set(order.slice(-third));
  return [{ title: `Least ${name}`, has: (_, at) => least.has(at) }, { title: `Most ${name}`, has: (_, at) => most.has(at) }];
}

for (const panels of document.querySelectorAll(".panels")) {
  const section = panels.closest("section"), rows = section.querySelectorAll("[data-source]");
  const show = (row) => {
    const { source, target, modulator } = row.dataset, sides = modulator ? modulatorSides(modulator) : groupSides();
    panels.replaceChildren();
    for (const { title, has } of sides) {
      const figure = add(panels, "figure");
      add(figure, "b", {}, title);
      plotGenes(add(figure, "div"), [source, target].map((gene) => geneNumbers.get(gene)), modulator ? undefined : contrast, has);
    }
    if (!sides.length) add(panels, "p", { class: "quiet" }, `There are no plots, as ${modulator} is not among the network's genes.`);
    markChosen(section, "[data-source]", (each) => each === row);
  };
  for (const row of rows) row.onclick = row.onfocus = () => show(row);
  show(rows[0]);
}
