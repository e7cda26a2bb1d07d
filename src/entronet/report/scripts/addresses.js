// The address says what is shown, as in #gene=XIST&list=ranking or #module=3. An entry of the
// history also keeps what its address leaves out, so that Back shows the page as it was.
let shown = { gene: {}, module: null };
let origin; // the link or the form that asked for the next address

function follow() {
  const parts = Object.fromEntries(new URLSearchParams(location.hash.slice(1))), isNew = !history.state;
  const view = "gene" in parts || "list" in parts ? $("#gene-view") : "module" in parts ? $("#module-view") : null;
  shown = { ...(history.state ?? shown) };
  if (view?.id === "gene-view") shown.gene = parts;
  shown.module = parts.module ?? shown.module;
  history.replaceState(shown, "");
  const isInside = view?.contains(origin), isByLink = origin?.matches("a");
  origin = undefined;
  showGene(shown.gene);
  if ($("#map")) showModule(shown.module);
  if (view && !isInside && (isNew || isByLink)) view.scrollIntoView();
  if (isByLink && view) $("#graph .centre, #map .chosen", view)?.focus({ preventScroll: true });
}

function go(from, parts) {
  origin = from;
  if (location.hash === address(parts)) follow();
  else location.hash = address(parts);
}

/** Put the chosen pair into the address, without a new step in the history. */
function amendAddress(parts) {
  shown = { ...shown, gene: parts };
  history.replaceState(shown, "", address(parts));
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#'][href*='=']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link, new URLSearchParams(link.getAttribute("href").slice(1)));
});
addEventListener("hashchange", follow);
follow();
