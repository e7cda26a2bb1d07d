// The samples along their first two components.
offerColourings($("#components"), data.colourings.find((colouring) => colouring.name !== "Clusters") ?? data.colourings[0], (colouring) => {
  const points = data.samples.map((_, sample) => ({ sample, x: data.components[0][sample], y: data.components[1][sample] }));
  const axis = (at) => ({ title: `PC${at + 1} (${Math.round(100 * data.shares[at])}% of the variance)` });
  plot($("#components > div"), points, axis(0), axis(1), colouring);
  noteSubset($("#components > div"), points.length);
})();
