// The page's data, and what all sections need. Names are only ever set as text, never as markup.
const $ = (selector, parent = document) => parent.querySelector(selector);
const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };
const MISSING = 255;

function unpacked(value) {
  if (value?.base64 !== undefined) {
    const raw = atob(value.base64), bytes = new Uint8Array(raw.length);
    for (let at = 0; at < raw.length; at++) bytes[at] = raw.charCodeAt(at);
    return new ARRAYS[value.type](bytes.buffer);
  }
  if (value && typeof value === "object") for (const key of Object.keys(value)) value[key] = unpacked(value[key]);
  return value;
}

const data = unpacked(JSON.parse($("#page-data").textContent));
const geneNumbers = new Map(data.genes.map((name, at) => [name, at]));
const range = (length) => [...Array(length).keys()];
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const rate = (q) => (q < 1e-6 ? "<\u00a00.000001" : String(+q.toPrecision(2)));
const shortened = (text, most) => (text.length <= most ? text : `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}`);
const address = (parts) => `#${new URLSearchParams(parts)}`;

/** One row of a matrix that was packed as a byte a value. */
function rowOf({ levels, low, high }, row) {
  const width = levels.length / low.length, step = (high[row] - low[row]) / (MISSING - 1);
  return Array.from(levels.subarray(row * width, (row + 1) * width), (level) => (level === MISSING ? NaN : low[row] + level * step));
}

function add(parent, tag, attributes = {}, text = "") {
  const child = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  child.textContent = text;
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return parent.appendChild(child);
}

function addGenes(parent, names, parts = {}) {
  names.forEach((gene, at) => {
    if (at) parent.append(", ");
    add(parent, "a", { class: "gene", href: address({ gene, ...parts }) }, gene);
  });
}

/** As in the result's files: names that no spreadsheet runs, and numbers with the digits that they have. */
function cell(value) {
  if (typeof value === "number") {
    if (Number.isNaN(value)) return "NA";
    return range(9).map((digits) => +value.toPrecision(digits + 1)).find((short) => Math.fround(short) === value) ?? value;
  }
  const text = /^[=+\-@]/.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Buttons that copy and save a table. `rows` gives it, with its header. */
function addTools(parent, name, noun, rows) {
  const tools = add(parent, "span", { class: "tools" }), text = () => rows().map((row) => `${row.map(cell).join("\t")}\n`).join("");
  const [copy, save] = ["Copy", "Save"].map((title) => {
    tools.append(" ");
    return add(tools, "button", { type: "button", class: title.toLowerCase() }, `${title} ${noun}`);
  });
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "This browser will not copy: use Save";
    }
  };
  save.onclick = () => {
    const href = URL.createObjectURL(new Blob([text()], { type: "text/tab-separated-values" }));
    Object.assign(document.createElement("a"), { href, download: `${name.replace(/[^\w.-]+/g, "_")}.tsv` }).click();
  };
}

function markChosen(parent, selector, isChosen) {
  for (const each of parent.querySelectorAll(selector)) each.classList.toggle("chosen", isChosen(each));
}

function standardised(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) || 1;
  return values.map((value) => (value - mean) / spread);
}
