// The regulators' activity: a strip of the samples for each, under one with the samples' colours.
function drawActivity(colouring) {
  const COLD_TO_HOT = [[33, 102, 172], [247, 247, 247], [178, 24, 43]], WIDTH = 1200;
  const heat = $("#activity .heat"), [band, ...strips] = heat.querySelectorAll("canvas");
  const rows = strips.map((_, row) => standardised(rowOf(data.activity, row))), { of, legend } = marks(colouring);
  const key = (sample) => (colouring ? (colouring.numbers ?? colouring.codes)[sample] : 0);
  const last = (number) => (Number.isNaN(number) ? Number.MAX_VALUE : number);
  const order = range(data.samples.length).sort((a, b) => last(key(a)) - last(key(b)) || rows[0][b] - rows[0][a]);
  const wide = Math.ceil(WIDTH / order.length);

  function paint(canvas, colourOf) {
    const pen = Object.assign(canvas, { width: wide * order.length, height: 1 }).getContext("2d");
    order.forEach((sample, at) => {
      pen.fillStyle = colourOf(sample);
      pen.fillRect(at * wide, 0, wide, 1);
    });
  }

  const paintBand = (chosen) => paint(band, (sample) => (sample === chosen ? "#000" : colouring ? of(sample).colour : "#e8ecef"));
  paintBand();
  strips.forEach((strip, row) => paint(strip, (sample) => blend(COLD_TO_HOT, 0.5 + rows[row][sample] / 5)));
  $("#activity .legend").replaceChildren();
  addLegend($("#activity .legend"), legend.map((mark) => ({ ...mark, shape: SHAPES[1] })));
  noteSubset($("#activity .legend"), order.length);
  $("#activity .named").textContent = HINT;
  const nearest = (event) => {
    const { left, width } = band.getBoundingClientRect();
    return Math.min(Math.max(Math.floor(((event.clientX - left) / width) * order.length), 0), order.length - 1);
  };
  offerSamples(heat, order.length, nearest, (at) => {
    paintBand(order[at]);
    describe($("#activity .named"), order[at], colouring);
  });
}

if ($("#activity")) offerColourings($("#activity"), byInterest, drawActivity)();
