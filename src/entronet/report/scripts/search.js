// From what is typed to a gene, or to the reason why there is none.
const SUGGESTIONS = 12;
const folded = data.genes.map((name) => name.toLowerCase());

/** The number of the gene with this very name, in any letter case, or -1. */
const findGene = (name) => geneNumbers.get(name) ?? folded.indexOf(name.toLowerCase());

/** Names that hold the text: first those that start with it, and of those the shortest. */
function similarGenes(text) {
  const wanted = text.toLowerCase(), isInside = (at) => !folded[at].startsWith(wanted);
  return range(folded.length)
    .filter((at) => folded[at].includes(wanted))
    .sort((a, b) => isInside(a) - isInside(b) || folded[a].length - folded[b].length || (folded[a] < folded[b] ? -1 : 1))
    .slice(0, SUGGESTIONS)
    .map((at) => data.genes[at]);
}

/** Say why a name is no analysed gene's, and link to those that may be meant. */
function explainAbsence(status, name, list) {
  const isNamed = (wanted) => (other) => other.toLowerCase() === wanted.toLowerCase();
  const stepOf = (gene) => data.dropped.find(([, genes]) => genes.some(isNamed(gene)))?.[0];
  const same = data.aliases.find(([alias]) => isNamed(name)(alias))?.[1];
  const step = stepOf(name) ?? (same && stepOf(same));
  if (geneNumbers.has(same)) {
    status.append(`“${name}” is another name of `);
    addGenes(status, [same], { list });
    status.append(", as this dataset calls it.");
  } else if (step) {
    status.append(`${name} was measured${stepOf(name) ? "" : ` as ${same}`}, but dropped before the analysis, by this step: “${step}”`);
  } else {
    status.append(`No gene of this dataset is called “${name}”. It was not measured, or goes by another name.`);
  }
  const similar = similarGenes(name).filter((gene) => gene !== same);
  if (similar.length) {
    status.append(" Other genes with a similar name: ");
    addGenes(status, similar, { list });
    status.append(".");
  }
}
