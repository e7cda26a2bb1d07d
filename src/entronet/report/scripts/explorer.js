// One gene's pairs in one list: the drawing, the table and a scatter plot.
const ROWS = 500;
const COLUMNS = {
  mi: { title: "MI", text: (value) => value.toFixed(3) },
  q: { title: "q", text: rate },
  score: { title: "Score", text: (value) => value.toFixed(2) },
  spearman: { title: "Spearman", text: (value) => value.toFixed(2) },
  support: { title: "Support", text: (value) => value.toFixed(2) },
  cohorts: { title: "Cohorts", text: (value, list, { pair }) => `${value} of ${list.columns.cohorts_measured[pair]}` },
  evidence: { title: "Role", text: (value, list, { pair, other }) => (!value ? "unknown" : list.columns.target[pair] === other ? "target" : "source") },
};
const firstList = [...data.lists.filter(({ key }) => key === "directed"), ...data.lists].find(({ total }) => total) ?? data.lists[0];
let shownGene, shownPair;

/** A gene's best pairs, in the order of the list's file and without a gap. */
function pairsOf(list, gene) {
  const { source, target } = list.columns, rows = [];
  for (let pair = 0; pair < source.length && rows.length < list.whole[gene]; pair++) {
    if (source[pair] === gene || target[pair] === gene) rows.push({ pair, other: source[pair] + target[pair] - gene });
  }
  return rows;
}

/** The regulator that differs most, if it has pairs. Otherwise the best pair's source, or the best connected gene. */
function firstGene({ degree, columns }) {
  const regulator = geneNumbers.get($("#gene-view").dataset.first);
  if (degree[regulator]) return regulator;
  return "score" in columns ? (columns.source[0] ?? 0) : degree.reduce((best, edges, at) => (edges > degree[best] ? at : best), 0);
}

function showGene({ gene: name, list: key, with: partner }) {
  const list = data.lists.find((each) => each.key === key) ?? firstList;
  const gene = name ? findGene(name) : firstGene(list);
  shownGene = data.genes[gene] ?? name;
  $("#search").value = shownGene;
  $("#list").value = list.key;
  $("#shown").hidden = gene < 0;
  for (const part of ["#found", "#edges", "#extent", "#about"]) $(part).replaceChildren();
  if (gene < 0) return explainAbsence($("#found"), name, list.key);

  const rows = pairsOf(list, gene);
  const choose = (row) => {
    showPair(gene, row);
    amendAddress({ gene: shownGene, list: list.key, with: data.genes[row.other] });
  };
  $("#found").textContent = `${shownGene} has ${counted(list.degree[gene], "score" in list.columns ? "pair" : "edge")} in ${list.key}.tsv.`;
  drawGraph(list, gene, rows, choose);
  fillTable(list, rows.slice(0, ROWS), choose);
  sayExtent(list, gene, rows);
  sayAbout(list, gene);
  showPair(gene, rows.find(({ other }) => data.genes[other] === partner) ?? rows[0]);
  $("#listing").scrollTop = Math.max(0, ($("#edges .chosen")?.offsetTop ?? 0) - 100);
}

/** Exactly what the table and the drawing are, and the buttons that copy and save the list. */
function sayExtent(list, gene, rows) {
  const all = list.degree[gene], lines = [];
  if ("score" in list.columns) lines.push(`${list.key}.tsv holds the ${count(list.total)} best pairs of all genes, significant or not.`);
  if (rows.length < all) lines.push(`This page holds the best ${count(rows.length)} of this gene's ${count(all)}, and the file has the rest.`);
  if (rows.length > ROWS) lines.push(`The table shows the best ${ROWS}.`);
  if (rows.length > DRAWN) lines.push(`The drawing shows the best ${DRAWN}.`);
  $("#extent").append(lines.join(" "));
  const value = (title, number) => ({ source: data.genes, target: data.genes, evidence: data.evidence })[title]?.[number] ?? number;
  const table = () => [list.titles, ...rows.map(({ pair }) => list.titles.map((title) => value(title, list.columns[title][pair])))];
  if (rows.length) addTools($("#extent"), `${data.genes[gene]}_${list.key}`, "list", table);
}

function sayAbout(shownList, gene) {
  const about = $("#about"), module = data.modules[data.moduleOfGenes[gene] - 1];
  about.append(`${data.genes[gene]} is in `);
  about.append(module ? add(about, "a", { href: address({ module: module.module }) }, moduleTitle(module)) : "no module", ".");
  data.lists.filter((list) => list !== shownList && list.degree[gene]).forEach((list, at, others) => {
    about.append(at ? ", " : " Its pairs in other lists: ");
    add(about, "a", { href: address({ gene: data.genes[gene], list: list.key }) }, `${count(list.degree[gene])} in ${list.name}`);
    if (at === others.length - 1) about.append(".");
  });
}

function fillTable(list, rows, choose) {
  const names = Object.keys(COLUMNS).filter((name) => name in list.columns);
  const head = add(add($("#edges"), "thead"), "tr"), body = add($("#edges"), "tbody");
  const lines = rows.map((row) => {
    const line = add(body, "tr", { "data-pair": row.pair });
    addGenes(add(line, "td"), [data.genes[row.other]], { list: list.key });
    for (const name of names) add(line, "td", { class: "n" }, COLUMNS[name].text(list.columns[name][row.pair], list, row));
    line.onclick = (event) => event.target.closest("a") || choose(row);
    $("a", line).onfocus = (event) => event.target.matches(":focus-visible") && choose(row);
    return { ...row, line };
  });
  for (const name of ["gene", ...names]) {
    const title = add(head, "th", { class: name === "gene" ? "" : "n" });
    const compare = (a, b) =>
      name === "gene" ? data.genes[a.other].localeCompare(data.genes[b.other], "en", { numeric: true }) : list.columns[name][a.pair] - list.columns[name][b.pair];
    add(title, "button", {}, COLUMNS[name]?.title ?? "Gene").onclick = () => {
      const isRising = title.getAttribute("aria-sort") !== "ascending";
      for (const each of head.children) each.removeAttribute("aria-sort");
      title.setAttribute("aria-sort", isRising ? "ascending" : "descending");
      body.append(...lines.sort((a, b) => (isRising ? compare(a, b) : compare(b, a))).map(({ line }) => line));
    };
  }
}

const redrawPair = offerColourings($("#scatter"), byInterest, (colouring) => plotGenes($("#scatter > div"), shownPair, colouring));

function showPair(gene, row) {
  $("#scatter").hidden = !row;
  if (!row) return;
  shownPair = [gene, row.other];
  redrawPair();
  markChosen($("#shown"), "[data-pair]", (each) => +each.dataset.pair === row.pair);
}

const openGene = (gene) => go($("#finder"), { gene: data.genes[findGene(gene)] ?? gene, list: $("#list").value });
$("#list").append(...data.lists.map(({ name, key }) => new Option(name, key)));
$("#list").onchange = () => openGene(shownGene);
$("#finder").onsubmit = (event) => {
  event.preventDefault();
  if ($("#search").value.trim()) openGene($("#search").value.trim());
};
$("#search").oninput = ({ inputType, target }) => {
  const typed = target.value.trim(), isPicked = !inputType || inputType === "insertReplacementText";
  $("#suggestions").replaceChildren(...(typed ? similarGenes(typed) : []).map((name) => new Option(name, name)));
  if (isPicked && geneNumbers.has(typed)) openGene(typed);
};
